#include "sievekit/files.hpp"

#include "c/bridge.hpp"
#include "sievekit/factors.hpp"
#include "sievekit/wide.hpp"

using namespace sievekit;
using namespace sievekit::c;

struct sievekit_file {
  PrimeFile primes;
};

sievekit_status sievekit_write_primes(u64 start, u64 stop, const char* path, const char* format, unsigned flags,
                                      const sievekit_options* options) {
  return sievekit_write_matches(nullptr, start, stop, path, format, flags, options);
}

sievekit_status sievekit_write_matches(const sievekit_pattern* pattern, u64 start, u64 stop, const char* path,
                                       const char* format, unsigned flags, const sievekit_options* options) {
  return sievekit_wide_write_matches(pattern, {start, 0}, {stop, 0}, path, format, flags, options);
}

sievekit_status sievekit_wide_write_matches(const sievekit_pattern* pattern, sievekit_uint128 start,
                                            sievekit_uint128 stop, const char* path, const char* format,
                                            unsigned flags, const sievekit_options* options) {
  return guarded([&] {
    wide::write_primes({join(start), join(stop), pattern_of(pattern)}, output_of(path, format, flags),
                       options_of(options));
  });
}

sievekit_status sievekit_write_gaps(u64 start, u64 stop, sievekit_gaps which, u64 least, const char* path,
                                    const char* format, unsigned flags, const sievekit_options* options) {
  return guarded([&] {
    const GapListing listing{start, stop, gap_kind_of(which), least};
    plan_write_gaps(listing, output_of(path, format, flags), options_of(options)).run();
  });
}

sievekit_status sievekit_write_tables(const char* const* functions, size_t columns, u64 start, u64 stop,
                                      const char* path, const char* format, unsigned flags,
                                      const sievekit_options* options) {
  return guarded([&] {
    plan_write_tables(functions_of(functions, columns), start, stop, output_of(path, format, flags),
                      options_of(options))
        .run();
  });
}

sievekit_status sievekit_write_factors(u64 start, u64 stop, const char* path, const char* format,
                                       unsigned flags, const sievekit_options* options) {
  return guarded([&] { write_factors(start, stop, output_of(path, format, flags), options_of(options)); });
}

sievekit_status sievekit_file_open(const char* path, const char* format, sievekit_file** file,
                                   const sievekit_options* options) {
  return answer(file, "file", [&] {
    return new sievekit_file{
        PrimeFile(text_of(path, "path"), format == nullptr ? "" : format, options_of(options))};
  });
}

void sievekit_file_free(sievekit_file* file) { delete file; }

sievekit_status sievekit_file_range(const sievekit_file* file, u64* start, u64* stop) {
  return guarded([&] {
    const FileInfo& info = required(file, "file").primes.info();
    required(start, "start") = info.start;
    required(stop, "stop") = info.stop;
  });
}

sievekit_status sievekit_file_count(const sievekit_file* file, u64 start, u64 stop, u64* count,
                                    const sievekit_options* options) {
  return answer(count, "count",
                [&] { return required(file, "file").primes.count(start, stop, options_of(options)); });
}

sievekit_status sievekit_file_nth(const sievekit_file* file, u64 n, u64* prime,
                                  const sievekit_options* options) {
  return answer(prime, "prime", [&] { return required(file, "file").primes.nth(n, options_of(options)); });
}

sievekit_status sievekit_file_fill(const sievekit_file* file, u64 start, u64 stop, u64* out, size_t capacity,
                                   size_t* count, const sievekit_options* options) {
  return answer(count, "count", [&] {
    std::span<u64> room = span_of(out, capacity, "out");
    const auto keep = [&](std::span<const u64> block) { append(block, room); };
    required(file, "file").primes.for_each_block(start, stop, keep, options_of(options));
    return capacity - room.size();
  });
}

sievekit_status sievekit_file_verify(const sievekit_file* file, u64 start, u64 stop,
                                     const sievekit_options* options) {
  return guarded([&] { required(file, "file").primes.verify(start, stop, options_of(options)); });
}

struct sievekit_wide_file {
  wide::PrimeFile primes;
};

sievekit_status sievekit_wide_file_open(const char* path, const char* format, sievekit_wide_file** file,
                                        const sievekit_options* options) {
  return answer(file, "file", [&] {
    return new sievekit_wide_file{
        wide::PrimeFile(text_of(path, "path"), format == nullptr ? "" : format, options_of(options))};
  });
}

void sievekit_wide_file_free(sievekit_wide_file* file) { delete file; }

sievekit_status sievekit_wide_file_range(const sievekit_wide_file* file, sievekit_uint128* start,
                                         sievekit_uint128* stop) {
  return guarded([&] {
    const wide::FileInfo& info = required(file, "file").primes.info();
    required(start, "start") = split_wide(info.start);
    required(stop, "stop") = split_wide(info.stop);
  });
}

sievekit_status sievekit_wide_file_count(const sievekit_wide_file* file, sievekit_uint128 start,
                                         sievekit_uint128 stop, u64* count, const sievekit_options* options) {
  return answer(count, "count", [&] {
    return required(file, "file").primes.count(join(start), join(stop), options_of(options));
  });
}

sievekit_status sievekit_wide_file_nth(const sievekit_wide_file* file, u64 n, sievekit_uint128* prime,
                                       const sievekit_options* options) {
  return answer(prime, "prime",
                [&] { return split_wide(required(file, "file").primes.nth(n, options_of(options))); });
}

sievekit_status sievekit_wide_file_for_each_block(const sievekit_wide_file* file, sievekit_uint128 start,
                                                  sievekit_uint128 stop, sievekit_offset_visitor visit,
                                                  void* context, const sievekit_options* options) {
  return guarded([&] {
    required(file, "file")
        .primes.for_each_block(join(start), join(stop), offset_visitor(visit, context), options_of(options));
  });
}

sievekit_status sievekit_wide_file_verify(const sievekit_wide_file* file, sievekit_uint128 start,
                                          sievekit_uint128 stop, const sievekit_options* options) {
  return guarded([&] { required(file, "file").primes.verify(join(start), join(stop), options_of(options)); });
}
