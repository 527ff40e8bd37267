// Queries of a file of primes. Those of a list of matches go by the matches' first members.
#include "sievekit/files.hpp"

#include "base/errors.hpp"
#include "io/output/sink.hpp"
#include "prime_files/copy.hpp"

namespace sievekit {

using namespace detail;

namespace {

std::string range_text(WideRange range) { return formatted("{} to {}", range.first, range.last); }

WideRange firsts_of(const PrimeReader& reader, WideRange range) {
  return firsts_in(range, reader.origin().pattern);
}

// What a file covers, in either width.
struct Extent {
  u128 start;
  u128 stop;
  bool range_is_stored;
};

template <class Number>
Extent extent_of(const BasicFileInfo<Number>& info) {
  return {info.start, info.stop, info.range_is_stored};
}

// Visits the rows that lie in a range, as runs in a frame.
void read_rows(const PrimeReader& reader, WideRange range, FunctionRef<void(Frame, std::span<const u64>)> visit,
               const Options& options) {
  Job job(options);
  const Range firsts = job.place(firsts_of(reader, range));
  const std::array readers{&reader};
  const StoredChunks chunks(readers, job.frame(), firsts);
  struct Slot : FaultInOrder {
    LoadedChunk loaded;
    std::span<const u64> members;
  };
  execute_in_order<Slot>(
      job, chunks.plan(job, "reading a file", kLoadedChunkBytes),
      [&](const Task& task, Slot& slot) {
        slot.catch_in([&] { slot.members = chunks.load(task.index, slot.loaded); });
      },
      [&](const Slot& slot) {
        if (slot.pass() && !slot.members.empty()) visit(job.frame(), slot.members);
        return true;
      });
}

// Where a file stores no range, it can answer as far as no match is missed.
WideRange covered(const PrimeReader& reader, const Extent& info, WideRange wanted) {
  const WideRange held{info.start, info.stop};
  if (wanted.empty() || (held.contains(wanted.first) && held.contains(wanted.last))) return wanted;
  const WideRange firsts = firsts_of(reader, wanted);
  const Pattern& pattern = reader.origin().pattern;
  const WideRange below = held.empty() ? firsts : firsts.below(held.first);
  if (!info.range_is_stored && !first_match_in(below, pattern) &&
      !first_match_in(firsts.above(held.last - std::min<u128>(held.last, pattern.span())), pattern))
    return wanted;
  fail(ErrorKind::not_found, "{} {}, and cannot answer for {}", reader.origin().path,
       held.empty() ? "holds no primes" : formatted("covers {}", range_text(held)), range_text(wanted));
}

void require_all_primes(const PrimeReader& reader) {
  if (!is_every_prime(reader.origin().pattern))
    reject("{} lists the matches of a pattern, so it cannot answer for all primes", reader.origin().path);
}

// A file's last rows must be what the sieve gives, or it is a list of something else.
void check_last_rows(const PrimeReader& reader, u128 stop, const Options& options) {
  constexpr u64 kMaxTested = 10'000'000;
  const WideRange tail{reader.start_of(saturating_sub(reader.chunks(), 2)), stop};
  const WideRange tested = tail & WideRange::ending(stop, kMaxTested);
  Job job(options);
  const Range offsets = job.place(tested);
  LoadedChunk loaded;
  compare_rows(std::array{&reader}, job.frame(), job.frame().offsets(firsts_of(reader, tested)), loaded,
               [&](NumbersVisitor visit) { visit_in_order(job, offsets, &reader.origin().pattern, visit); });
}

// Refuses neighbouring files that overlap or leave something out.
void check_seam(const PrimeReader& lower, const Extent& before, const PrimeReader& upper, const Extent& own) {
  const std::string pair = formatted("{} and {}", lower.origin().path, upper.origin().path);
  const Pattern& pattern = lower.origin().pattern;
  if (describe_pattern(pattern) != describe_pattern(upper.origin().pattern))
    reject("{} hold matches of different patterns", pair);
  const u128 last_first = before.stop - pattern.span();
  if (own.start <= last_first)
    fail(ErrorKind::bad_data, "{} overlap from {}", pair,
         range_text({own.start, std::min(own.stop, before.stop)}));
  const WideRange seam{last_first + 1, own.start - 1};
  if (own.range_is_stored && before.range_is_stored && !seam.empty())
    fail(ErrorKind::bad_data, "{} leave a gap from {}", pair, range_text(seam));
  if (const auto missed = first_match_in(seam, pattern)) {
    fail(ErrorKind::bad_data, "{} leave a gap: the {} {} lies between them", pair,
         pattern.members() == 1 ? "prime" : "match that begins at", *missed);
  }
}

}  // namespace

template <class Number>
BasicPrimeFile<Number>::BasicPrimeFile(const std::string& path, const Input& input, const Options& options)
    : BasicPrimeFile(open_reader(path, input, options)) {}

template <class Number>
BasicPrimeFile<Number>::BasicPrimeFile(std::shared_ptr<const PrimeReader> reader) : reader_(std::move(reader)) {
  const PrimeReader::Origin& origin = reader_->origin();
  const u64 rows = reader_->rows();
  const std::vector<u128> last_row = rows == 0 ? std::vector<u128>{0} : reader_->row(rows - 1);
  const WideRange held{rows == 0 ? 0 : reader_->row(0).front(),
                       origin.pattern.has_forms() ? last_row.front() : last_row.back()};
  if (held.empty()) check_file(*reader_, {.threads = 1});  // which names the fault
  const WideRange range = origin.stored_range.value_or(rows == 0 ? WideRange{1, 0} : held);
  if (std::max(range.last, std::ranges::max(last_row)) > ~Number{0})
    fail(ErrorKind::overflow, "{} reaches beyond 2^64-1; open it as a wide file", origin.path);
  const u64 bytes = origin.status.is_regular() ? origin.status.size : origin.plain_bytes;
  info_ = {name_of(origin.format),
           bytes,
           rows,
           static_cast<Number>(held.first),
           static_cast<Number>(held.last),
           static_cast<Number>(range.first),
           static_cast<Number>(range.last),
           origin.stored_range.has_value(),
           origin.lines_passed_over};
}

template <class Number>
u64 BasicPrimeFile<Number>::count(Number start, Number stop, const Options& options) const {
  const Job job(options);  // it checks the options
  const WideRange range = covered(*reader_, extent_of(info_), {start, stop});
  return start <= info_.first && stop >= info_.last ? info_.count : reader_->count(firsts_of(*reader_, range));
}

template <class Number>
Number BasicPrimeFile<Number>::nth(u64 n, const Options& options) const {
  const Job job(options);
  if (n == 0) reject("primes are numbered from 1, so there is no 0th");
  if (n > info_.count) {
    fail(ErrorKind::not_found, "{} holds {} {}, not {}", reader_->origin().path, info_.count,
         reader_->columns() == 1 ? "primes" : "matches", n);
  }
  return static_cast<Number>(reader_->row(n - 1).front());
}

template <class Number>
Number BasicPrimeFile<Number>::next_prime(Number n) const {
  require_all_primes(*reader_);
  if (n >= info_.last) fail(ErrorKind::not_found, "{} holds no prime after {}", reader_->origin().path, n);
  const auto prime = static_cast<Number>(reader_->row(reader_->rows_below(n + 1)).front());
  covered(*reader_, extent_of(info_), {n + 1, prime});
  return prime;
}

template <class Number>
Number BasicPrimeFile<Number>::prev_prime(Number n) const {
  require_all_primes(*reader_);
  const u64 below = reader_->rows_below(n);
  if (below == 0) fail(ErrorKind::not_found, "{} holds no prime before {}", reader_->origin().path, n);
  const auto prime = static_cast<Number>(reader_->row(below - 1).front());
  covered(*reader_, extent_of(info_), {prime, n - 1});
  return prime;
}

template <class Number>
bool BasicPrimeFile<Number>::is_prime(Number n) const {
  require_all_primes(*reader_);
  return count(n, n) != 0;
}

template <class Number>
void BasicPrimeFile<Number>::for_each_block(Number start, Number stop, const Visitor& visit,
                                            const Options& options) const {
  const Pattern& pattern = reader_->origin().pattern;
  std::vector<u64> firsts;
  const auto pass_on = [&](Frame frame, std::span<const u64> run) {
    if constexpr (std::is_same_v<Number, u64>) {
      visit(run);
    } else {
      firsts.clear();
      for (size_t i = 0; pattern.has_forms() && i < run.size(); i += pattern.members())
        firsts.push_back(run[i]);
      visit(frame.origin, pattern.has_forms() ? firsts : run);
    }
  };
  read_rows(*reader_, covered(*reader_, extent_of(info_), {start, stop}), pass_on, options);
}

template <class Number>
std::vector<Number> BasicPrimeFile<Number>::primes(Number start, Number stop, const Options& options) const {
  const u64 size = count(start, stop, options) * reader_->columns();
  require_memory(saturating_mul(size, sizeof(Number)), "the primes of this range");
  const std::span<const LinearForm> forms = reader_->origin().pattern.forms();
  std::vector<Number> found;
  found.reserve(size);
  const auto keep = [&](Frame frame, std::span<const u64> run) {
    for (size_t i = 0; i < run.size(); ++i) {
      const size_t column = forms.empty() ? 0 : i % forms.size();
      const u128 first = frame.origin + run[i - column];
      found.push_back(static_cast<Number>(column == 0 ? first : value_of(forms[column], first)));
    }
  };
  read_rows(*reader_, covered(*reader_, extent_of(info_), {start, stop}), keep, options);
  return found;
}

template <class Number>
void BasicPrimeFile<Number>::write(Number start, Number stop, const Output& output,
                                   const Options& options) const {
  copy_rows(std::array{reader_.get()}, covered(*reader_, extent_of(info_), {start, stop}), output, options);
}

template <class Number>
void BasicPrimeFile<Number>::check(const Options& options) const {
  check_file(*reader_, options);
}

template <class Number>
void BasicPrimeFile<Number>::verify(Number start, Number stop, const Options& options) const {
  plan_verify(start, stop, options).run();
}

template <class Number>
Planned<void> BasicPrimeFile<Number>::plan_verify(Number start, Number stop, const Options& options) const {
  return planned<void>(options, [start, stop, reader = reader_](Job& job) {
    return plan_verification(job, *reader, {start, stop});
  });
}

template <class Number>
void BasicPrimeFile<Number>::extend(Number stop, const Options& options) {
  const PrimeReader::Origin& origin = reader_->origin();
  if (is_written_in_place(origin.path))
    reject("only a regular file can be extended, and {} is not one", origin.path);
  if (info_.start > info_.stop) reader_->refuse("holds no primes, so it does not show where its range begins");
  if (stop < info_.stop) reject("{} already reaches {}, which is beyond {}", origin.path, info_.stop, stop);
  if (stop == info_.stop) return check(options);

  check_last_rows(*reader_, info_.stop, options);

  const Output output{.path = origin.path,
                      .format = name_of(origin.format),
                      .force = true,
                      .resume = true,
                      .first_index = origin.first_index};
  copy_rows(std::array{reader_.get()}, {info_.start, info_.stop}, output, options, stop);
  *this = BasicPrimeFile(origin.path, {.format = output.format, .pattern = origin.pattern}, options);
}

template <class Number>
void BasicPrimeFile<Number>::merge(std::span<const std::string> paths, const Input& input, const Output& output,
                                   const Options& options) {
  const Storage storage{.keeps_files_open = false};
  std::vector<BasicPrimeFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths)
    files.push_back(BasicPrimeFile(open_reader(path, input, options, storage)));
  merge(files, output, options);
}

template <class Number>
void BasicPrimeFile<Number>::merge(std::span<const BasicPrimeFile> files, const Output& output,
                                   const Options& options) {
  if (files.empty()) reject("there are no files to merge");
  std::vector<const BasicPrimeFile*> ordered;
  for (const BasicPrimeFile& file : files) {
    if (file.info_.start <= file.info_.stop) ordered.push_back(&file);
  }
  if (ordered.empty()) ordered.push_back(files.data());
  std::ranges::stable_sort(ordered, {}, [](const BasicPrimeFile* file) { return file->info_.start; });
  std::vector<const PrimeReader*> readers;
  for (const BasicPrimeFile* file : ordered) {
    if (!readers.empty())
      check_seam(*readers.back(), extent_of(ordered[readers.size() - 1]->info_), *file->reader_,
                 extent_of(file->info_));
    readers.push_back(file->reader_.get());
  }
  copy_rows(readers, {ordered.front()->info_.start, ordered.back()->info_.stop}, output, options);
}

template class BasicPrimeFile<u64>;
template class BasicPrimeFile<u128>;

}  // namespace sievekit
