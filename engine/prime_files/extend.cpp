#include "prime_files/extend.hpp"

#include "base/errors.hpp"
#include "prime_files/copy.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

// An interrupted extension always goes on.
Output output_in_place_of(const PrimeReader::Origin& origin) {
  const bool name_decides = origin.format == Format::text && may_hold_plain_text(origin.path);
  return {.path = origin.path,
          .format = name_decides ? "" : name_of(origin.format),
          .force = true,
          .resume = true,
          .first_index = origin.first_index};
}

class Extension {
 public:
  Extension(Job& job, const PrimeReader& reader, WideRange held, u128 stop)
      : job_(job),
        readers_{&reader},
        output_(output_in_place_of(reader.origin())),
        whole_(job.place({held.first, stop})),
        stored_(job.frame().offsets(held)),
        // A .primes file has checksums, which copying it checks.
        verify_(reader.origin().stored_range ? [] {} : plan_verification(job, reader, held)),
        copy_(job, readers_, stored_, whole_, output_),
        sieve_(job, copy_.encoding().query(added())) {}

  void run() {
    verify_();
    ListWriter writer(job_, copy_.encoding(), output_, copy_.layout(), whole_);
    const bool was_checked = writer.count() > reader().rows();
    copy_.run(writer);
    if (!copy_.encoding().has_blocks() && !was_checked && !is_laid_out_by_us(writer.rows())) {
      writer.abandon();
      reader().refuse(
          "is not laid out as sievekit writes it, so extending it would lose something; convert it first");
    }
    sieve_.aim_at(writer.rest() & added());
    writer.write(sieve_);
    writer.finish();
  }

 private:
  [[nodiscard]] const PrimeReader& reader() const { return *readers_[0]; }

  // It begins with the first match that could not end in the file.
  [[nodiscard]] Range added() const {
    const Range old_firsts =
        job_.frame().offsets(firsts_in(job_.frame().numbers(stored_), reader().origin().pattern));
    return old_firsts.empty() ? whole_ : whole_.above(old_firsts.last);
  }

  // The size of the copy tells, unless plain text is becoming a b-file or binary.
  [[nodiscard]] u64 digits_of_rows(const RowWriter& copy) const {
    const RowFormat& format = copy.format();
    const bool has_other_digits = format.is_numbered() || is_binary(format.format());
    if (!has_other_digits || format.format() == reader().origin().format)
      return copy.at().body_bytes - copy.at().rows * format.row_bytes(0);
    u64 digits = 0;
    LoadedChunk loaded;
    for (u64 chunk = 0; chunk < reader().chunks(); ++chunk) {
      const u128 start = reader().start_of(chunk);
      reader().load(chunk, loaded);
      for (const u64 low_word : loaded.members.span())
        digits += digits_in(start + (low_word - static_cast<u64>(start)));
      job_.poll();
    }
    return digits;
  }

  // Our rows are as short as rows can be, so a file of their size has no room for anything else. `copy` has
  // just the file's rows, perhaps in another edition or with other quotes.
  [[nodiscard]] bool is_laid_out_by_us(const RowWriter& copy) const {
    const PrimeReader::Origin& origin = reader().origin();
    const u64 rows = copy.at().rows;
    const u64 digits = digits_of_rows(copy);
    const auto has_size_of = [&](Format format, u128 largest) {
      const RowFormat own = prime_row_format({format}, reader().columns(), largest);
      const std::string header = own.header(rows);
      const u64 size = header.size() + rows * own.row_bytes(0) + digits + own.ending(rows != 0).size();
      const bool has_header =
          is_binary(format) || header.starts_with(origin.first_bytes.substr(0, header.size()));
      return size == origin.plain_bytes && has_header;
    };
    return has_size_of(origin.format, 0) || has_size_of(origin.format, kMax128) ||
           (may_hold_plain_text(origin.path) && has_size_of(Format::text, 0));
  }

  Job& job_;
  std::array<const PrimeReader*, 1> readers_;
  Output output_;
  Range whole_;
  Range stored_;
  Work<void> verify_;
  Copy copy_;
  SieveRun sieve_;
};

}  // namespace

Work<void> plan_extension(Job& job, const PrimeReader& reader, WideRange held, u128 stop) {
  const std::string& path = reader.origin().path;
  if (is_written_in_place(path)) reject("only a regular file can be extended, and {} is not one", path);
  if (held.empty()) reader.refuse("holds no primes, so it does not show where its range begins");
  if (stop < held.last) reject("{} already reaches {}, which is beyond {}", path, held.last, stop);
  reader.refuse_if_manifest_has_fault();
  if (stop > held.last) return work_of<Extension>(job, reader, held, stop);
  if (reader.origin().stored_range) return [&] { check_file(reader, job.options()); };
  job.place(held);
  return plan_verification(job, reader, held);
}

}  // namespace sievekit::detail::inline prime_files_layer
