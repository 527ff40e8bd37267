// Queries of a file of primes. Those of a list of matches go by the matches' first members.
#include "sievekit/files.hpp"

#include "base/errors.hpp"
#include "io/output/sink.hpp"
#include "prime_files/copy.hpp"
#include "prime_files/extend.hpp"
#include "prime_files/merge.hpp"

namespace sievekit {

using namespace detail;

namespace {

WideRange firsts_of(const PrimeReader& reader, WideRange range) {
  return firsts_in(range, reader.origin().pattern);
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
WideRange covered(const PrimeReader& reader, WideRange held, WideRange wanted) {
  if (wanted.empty() || (held.contains(wanted.first) && held.contains(wanted.last))) return wanted;
  const WideRange firsts = firsts_of(reader, wanted);
  const Pattern& pattern = reader.origin().pattern;
  const WideRange below = held.empty() ? firsts : firsts.below(held.first);
  if (!reader.origin().stored_range && !first_match_in(below, pattern) &&
      !first_match_in(firsts.above(held.last - std::min<u128>(held.last, pattern.span())), pattern))
    return wanted;
  fail(ErrorKind::not_found, "{} {}, and cannot answer for {}", reader.origin().path,
       held.empty() ? "holds no primes" : formatted("covers {}", range_text(held)), range_text(wanted));
}

void require_all_primes(const PrimeReader& reader) {
  if (!is_every_prime(reader.origin().pattern))
    reject("{} lists the matches of a pattern, so it cannot answer for all primes", reader.origin().path);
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
  const std::optional<Manifest>& manifest = reader_->manifest();
  const std::optional<WideRange> stored = manifest ? manifest->range : origin.stored_range;
  const WideRange range = stored.value_or(rows == 0 ? WideRange::none() : held);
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
           stored.has_value(),
           origin.lines_passed_over,
           manifest ? manifest->place_in_words() : ""};
}

template <class Number>
u64 BasicPrimeFile<Number>::count(BasicWhole<Number> start, BasicLimit<Number> stop,
                                  const Options& options) const {
  const Job job(options);  // it checks the options
  const WideRange range = covered(*reader_, {info_.start, info_.stop}, {start, stop});
  return start <= info_.first && stop >= info_.last ? info_.count : reader_->count(firsts_of(*reader_, range));
}

template <class Number>
Number BasicPrimeFile<Number>::nth(Whole n, const Options& options) const {
  const Job job(options);
  if (n == 0) reject("primes are numbered from 1, so there is no 0th");
  if (n > info_.count) {
    fail(ErrorKind::not_found, "{} holds {} {}, not {}", reader_->origin().path, info_.count,
         reader_->columns() == 1 ? "primes" : "matches", n);
  }
  return static_cast<Number>(reader_->row(n - 1).front());
}

template <class Number>
Number BasicPrimeFile<Number>::next_prime(BasicLimit<Number> n) const {
  require_all_primes(*reader_);
  if (n >= info_.last) fail(ErrorKind::not_found, "{} holds no prime after {}", reader_->origin().path, n);
  const auto prime = static_cast<Number>(reader_->row(reader_->rows_below(n + 1)).front());
  covered(*reader_, {info_.start, info_.stop}, {n + 1, prime});
  return prime;
}

template <class Number>
Number BasicPrimeFile<Number>::prev_prime(BasicWhole<Number> n) const {
  require_all_primes(*reader_);
  const u64 below = reader_->rows_below(n);
  if (below == 0) fail(ErrorKind::not_found, "{} holds no prime before {}", reader_->origin().path, n);
  const auto prime = static_cast<Number>(reader_->row(below - 1).front());
  covered(*reader_, {info_.start, info_.stop}, {prime, n - 1});
  return prime;
}

template <class Number>
bool BasicPrimeFile<Number>::is_prime(BasicWhole<Number> n) const {
  require_all_primes(*reader_);
  return count(n, n) != 0;
}

template <class Number>
void BasicPrimeFile<Number>::for_each_block(BasicWhole<Number> start, BasicLimit<Number> stop,
                                            const Visitor& visit, const Options& options) const {
  const Pattern& pattern = reader_->origin().pattern;
  std::vector<u64> firsts;
  const auto pass_on = [&](Frame frame, std::span<const u64> run) {
    if constexpr (std::is_same_v<Number, u64>) {
      in_host_mode(visit)(run);
    } else {
      firsts.clear();
      for (size_t i = 0; pattern.has_forms() && i < run.size(); i += pattern.members())
        firsts.push_back(run[i]);
      in_host_mode(visit)(frame.origin, pattern.has_forms() ? firsts : run);
    }
  };
  read_rows(*reader_, covered(*reader_, {info_.start, info_.stop}, {start, stop}), pass_on, options);
}

template <class Number>
std::vector<Number> BasicPrimeFile<Number>::primes(BasicWhole<Number> start, BasicLimit<Number> stop,
                                                   const Options& options) const {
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
  read_rows(*reader_, covered(*reader_, {info_.start, info_.stop}, {start, stop}), keep, options);
  return found;
}

template <class Number>
void BasicPrimeFile<Number>::write(BasicWhole<Number> start, BasicLimit<Number> stop, const Output& output,
                                   const Options& options) const {
  copy_rows(std::array{reader_.get()}, covered(*reader_, {info_.start, info_.stop}, {start, stop}), output,
            options);
}

template <class Number>
void BasicPrimeFile<Number>::check(const Options& options) const {
  check_file(*reader_, options);
  reader_->refuse_if_manifest_has_fault();
}

template <class Number>
void BasicPrimeFile<Number>::verify(BasicWhole<Number> start, BasicLimit<Number> stop,
                                    const Options& options) const {
  plan_verify(start, stop, options).run();
}

template <class Number>
Planned<void> BasicPrimeFile<Number>::plan_verify(BasicWhole<Number> start, BasicLimit<Number> stop,
                                                  const Options& options) const {
  // The ends of a part that was cut short would pass for its range.
  if (start == info_.start && stop == info_.stop) reader_->refuse_if_manifest_has_fault();
  return planned<void>(options, [start, stop, reader = reader_](Job& job) {
    job.place({start, stop});
    return plan_verification(job, *reader, {start, stop});
  });
}

template <class Number>
Planned<void> BasicPrimeFile<Number>::plan_extend(BasicLimit<Number> stop, const Options& options) const {
  const WideRange held{info_.start, info_.stop};
  return planned<void>(
      options, [held, stop, reader = reader_](Job& job) { return plan_extension(job, *reader, held, stop); });
}

template <class Number>
void BasicPrimeFile<Number>::extend(BasicLimit<Number> stop, const Options& options) {
  plan_extend(stop, options).run();
  const PrimeReader::Origin& origin = reader_->origin();
  const bool may_have_new_format = origin.format == Format::text && may_hold_plain_text(origin.path);
  const Input input{.format = may_have_new_format ? "" : name_of(origin.format), .pattern = origin.pattern};
  *this = BasicPrimeFile(origin.path, input, options);
}

template <class Number>
std::vector<BasicPrimeFile<Number>> BasicPrimeFile<Number>::open_each(std::span<const std::string> paths,
                                                                      const Input& input,
                                                                      const Options& options) {
  const Storage storage{.keeps_files_open = false};
  std::vector<BasicPrimeFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths)
    files.push_back(BasicPrimeFile(open_reader(path, input, options, storage)));
  return files;
}

template <class Number>
void BasicPrimeFile<Number>::merge(std::span<const std::string> paths, const Input& input, const Output& output,
                                   const Options& options) {
  merge(open_each(paths, input, options), output, options);
}

template <class Number>
void BasicPrimeFile<Number>::merge(std::span<const std::string> paths, const Input& input,
                                   BasicWhole<Number> start, BasicLimit<Number> stop, const Output& output,
                                   const Options& options) {
  merge(open_each(paths, input, options), start, stop, output, options);
}

template <class Number>
void BasicPrimeFile<Number>::merge(std::span<const BasicPrimeFile> files, const Output& output,
                                   const Options& options) {
  std::vector<MergedPart> parts;
  for (const BasicPrimeFile& file : files)
    parts.push_back({file.reader_.get(), {file.info_.start, file.info_.stop}});
  merge_parts(parts, whole_range_of(parts), output, options);
}

template <class Number>
void BasicPrimeFile<Number>::merge(std::span<const BasicPrimeFile> files, BasicWhole<Number> start,
                                   BasicLimit<Number> stop, const Output& output, const Options& options) {
  std::vector<MergedPart> parts;
  for (const BasicPrimeFile& file : files)
    parts.push_back({file.reader_.get(), {file.info_.start, file.info_.stop}});
  merge_parts(parts, {start, stop}, output, options);
}

template class BasicPrimeFile<u64>;
template class BasicPrimeFile<u128>;

}  // namespace sievekit
