// Queries of a file of primes. Those of a list of matches go by the matches' first members.
#include "sievekit/files.hpp"

#include "base/errors.hpp"
#include "io/output/sink.hpp"
#include "prime_files/copy.hpp"

namespace sievekit {

using namespace detail;

namespace {

std::string range_text(Range range) { return formatted("{} to {}", range.first, range.last); }

Range firsts_of(const PrimeReader& reader, Range range) {
  return Query{range, Query::Use::segments, &reader.origin().pattern}.firsts();
}

// Where a file stores no range, it can answer as far as no match is missed.
Range covered(const PrimeReader& reader, const FileInfo& info, Range wanted) {
  const Range held{info.start, info.stop};
  if (wanted.empty() || (held.contains(wanted.first) && held.contains(wanted.last))) return wanted;
  const Range firsts = firsts_of(reader, wanted);
  const Pattern& pattern = reader.origin().pattern;
  const Range below = held.empty() ? firsts : firsts.up_to(saturating_sub(held.first, 1));
  if (!info.range_is_stored && !first_match_in(below, pattern) &&
      !first_match_in(firsts.above(saturating_sub(held.last, pattern.span())), pattern))
    return wanted;
  fail(ErrorKind::not_found, "{} {}, and cannot answer for {}", reader.origin().path,
       held.empty() ? "holds no primes" : formatted("covers {}", range_text(held)), range_text(wanted));
}

void require_all_primes(const PrimeReader& reader) {
  if (!is_every_prime(reader.origin().pattern))
    reject("{} lists the matches of a pattern, so it cannot answer for all primes", reader.origin().path);
}

// Refuses neighbouring files that overlap or leave something out.
void check_seam(const PrimeReader& lower, const FileInfo& before, const PrimeReader& upper,
                const FileInfo& own) {
  const std::string pair = formatted("{} and {}", lower.origin().path, upper.origin().path);
  const Pattern& pattern = lower.origin().pattern;
  if (describe_pattern(pattern) != describe_pattern(upper.origin().pattern))
    reject("{} hold matches of different patterns", pair);
  const u64 last_first = before.stop - pattern.span();
  if (own.start <= last_first)
    fail(ErrorKind::bad_data, "{} overlap from {}", pair,
         range_text({own.start, std::min(own.stop, before.stop)}));
  const Range seam{last_first + 1, own.start - 1};
  if (own.range_is_stored && before.range_is_stored && !seam.empty())
    fail(ErrorKind::bad_data, "{} leave a gap from {}", pair, range_text(seam));
  if (const auto missed = first_match_in(seam, pattern)) {
    fail(ErrorKind::bad_data, "{} leave a gap: the {} {} lies between them", pair,
         pattern.members() == 1 ? "prime" : "match that begins at", *missed);
  }
}

}  // namespace

PrimeFile::PrimeFile(const std::string& path, const Input& input, const Options& options)
    : PrimeFile(open_reader(path, input, options)) {}

PrimeFile::PrimeFile(std::shared_ptr<const PrimeReader> reader) : reader_(std::move(reader)) {
  const PrimeReader::Origin& origin = reader_->origin();
  const u64 rows = reader_->rows();
  const Range held = rows == 0 ? Range{0, 0} : Range{reader_->row(0).front(), reader_->row(rows - 1).back()};
  if (held.empty()) check_file(*reader_, {.threads = 1});  // which names the fault
  const Range range = origin.stored_range.value_or(rows == 0 ? Range{1, 0} : held);
  const u64 bytes =
      S_ISREG(origin.status.st_mode) ? static_cast<u64>(origin.status.st_size) : origin.plain_bytes;
  info_ = {name_of(origin.format),
           bytes,
           rows,
           held.first,
           held.last,
           range.first,
           range.last,
           origin.stored_range.has_value(),
           origin.lines_passed_over};
}

u64 PrimeFile::count(u64 start, u64 stop, const Options& options) const {
  const Job job(options);  // it checks the options
  const Range range = covered(*reader_, info_, {start, stop});
  return start <= info_.first && stop >= info_.last ? info_.count : reader_->count(firsts_of(*reader_, range));
}

u64 PrimeFile::nth(u64 n, const Options& options) const {
  const Job job(options);
  if (n == 0) reject("primes are numbered from 1, so there is no 0th");
  if (n > info_.count) {
    fail(ErrorKind::not_found, "{} holds {} {}, not {}", reader_->origin().path, info_.count,
         reader_->columns() == 1 ? "primes" : "matches", n);
  }
  return reader_->row(n - 1).front();
}

u64 PrimeFile::next_prime(u64 n) const {
  require_all_primes(*reader_);
  if (n >= info_.last) fail(ErrorKind::not_found, "{} holds no prime after {}", reader_->origin().path, n);
  const u64 prime = reader_->row(reader_->rows_below(n + 1)).front();
  covered(*reader_, info_, {n + 1, prime});
  return prime;
}

u64 PrimeFile::prev_prime(u64 n) const {
  require_all_primes(*reader_);
  const u64 below = reader_->rows_below(n);
  if (below == 0) fail(ErrorKind::not_found, "{} holds no prime before {}", reader_->origin().path, n);
  const u64 prime = reader_->row(below - 1).front();
  covered(*reader_, info_, {prime, n - 1});
  return prime;
}

bool PrimeFile::is_prime(u64 n) const {
  require_all_primes(*reader_);
  return count(n, n) != 0;
}

void PrimeFile::for_each_block(u64 start, u64 stop, const BlockVisitor& visit, const Options& options) const {
  const std::array readers{reader_.get()};
  const StoredChunks chunks(readers, firsts_of(*reader_, covered(*reader_, info_, {start, stop})));
  struct Slot : FaultInOrder {
    LoadedChunk loaded;
    std::span<const u64> members;
  };
  Job job(options);
  execute_in_order<Slot>(
      job, chunks.plan(job, "reading a file", kLoadedChunkBytes),
      [&](const Task& task, Slot& slot) {
        slot.catch_in([&] { slot.members = chunks.load(task.index, slot.loaded); });
      },
      [&](const Slot& slot) {
        if (slot.pass() && !slot.members.empty()) visit(slot.members);
        return true;
      });
}

std::vector<u64> PrimeFile::primes(u64 start, u64 stop, const Options& options) const {
  const u64 size = count(start, stop, options) * reader_->columns();
  require_memory(saturating_mul(size, sizeof(u64)), "the primes of this range");
  std::vector<u64> found;
  found.reserve(size);
  for_each_block(
      start, stop, [&](std::span<const u64> run) { found.insert(found.end(), run.begin(), run.end()); },
      options);
  return found;
}

void PrimeFile::write(u64 start, u64 stop, const Output& output, const Options& options) const {
  copy_rows(std::array{reader_.get()}, covered(*reader_, info_, {start, stop}), output, options);
}

void PrimeFile::check(const Options& options) const { check_file(*reader_, options); }

void PrimeFile::verify(u64 start, u64 stop, const Options& options) const {
  plan_verify(start, stop, options).run();
}

Planned<void> PrimeFile::plan_verify(u64 start, u64 stop, const Options& options) const {
  return planned<void>(options, [start, stop, reader = reader_](Job& job) {
    return plan_verification(job, *reader, {start, stop});
  });
}

void PrimeFile::extend(u64 stop, const Options& options) {
  const PrimeReader::Origin& origin = reader_->origin();
  if (is_written_in_place(origin.path))
    reject("only a regular file can be extended, and {} is not one", origin.path);
  if (info_.start > info_.stop) reader_->refuse("holds no primes, so it does not show where its range begins");
  if (stop < info_.stop) reject("{} already reaches {}, which is beyond {}", origin.path, info_.stop, stop);
  if (stop == info_.stop) return check(options);

  // Its last rows must be what the sieve gives, or it is a list of something else.
  const std::array readers{reader_.get()};
  const Range tail{reader_->start_of(saturating_sub(reader_->chunks(), 2)), info_.stop};
  const Range tested = tail & Range::ending(info_.stop, 10'000'000);
  const std::vector<u64> sieved = matches(origin.pattern, tested.first, tested.last, options);
  LoadedChunk loaded;
  compare_rows(readers, firsts_of(*reader_, tested), loaded, [&](NumbersVisitor visit) { visit(sieved); });

  const Output output{.path = origin.path,
                      .format = name_of(origin.format),
                      .force = true,
                      .resume = true,
                      .first_index = origin.first_index};
  copy_rows(readers, {info_.start, info_.stop}, output, options, stop);
  *this = PrimeFile(origin.path, {.format = output.format, .pattern = origin.pattern}, options);
}

void PrimeFile::merge(std::span<const std::string> paths, const Input& input, const Output& output,
                      const Options& options) {
  const Storage storage{.keeps_files_open = false};
  std::vector<PrimeFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back(PrimeFile(open_reader(path, input, options, storage)));
  merge(files, output, options);
}

void PrimeFile::merge(std::span<const PrimeFile> files, const Output& output, const Options& options) {
  if (files.empty()) reject("there are no files to merge");
  std::vector<const PrimeFile*> ordered;
  for (const PrimeFile& file : files) {
    if (file.info_.start <= file.info_.stop) ordered.push_back(&file);
  }
  if (ordered.empty()) ordered.push_back(files.data());
  std::ranges::stable_sort(ordered, {}, [](const PrimeFile* file) { return file->info_.start; });
  std::vector<const PrimeReader*> readers;
  for (const PrimeFile* file : ordered) {
    if (!readers.empty())
      check_seam(*readers.back(), ordered[readers.size() - 1]->info_, *file->reader_, file->info_);
    readers.push_back(file->reader_.get());
  }
  copy_rows(readers, {ordered.front()->info_.start, ordered.back()->info_.stop}, output, options);
}

}  // namespace sievekit
