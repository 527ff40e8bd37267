#include "sievekit/files.hpp"

#include "c/bridge.hpp"

using namespace sievekit;
using namespace sievekit::c;

struct sievekit_file {
  PrimeFile primes;
};

sievekit_status sievekit_write_primes(u64 start, u64 stop, const char* path, const char* format, unsigned flags,
                                      const sievekit_options* options) {
  return guarded([&] {
    if ((flags & ~(SIEVEKIT_FORCE | SIEVEKIT_RESUME)) != 0)
      detail::reject("the flags are SIEVEKIT_FORCE and SIEVEKIT_RESUME");
    const Output output{.path = text_of(path, "path"),
                        .format = format == nullptr ? "" : format,
                        .force = (flags & SIEVEKIT_FORCE) != 0,
                        .resume = (flags & SIEVEKIT_RESUME) != 0};
    write_primes({start, stop}, output, options_of(options));
  });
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
