// Queries of a file of primes, and its comparison with the sieve.
#include "sievekit/files.hpp"

#include "base/errors.hpp"
#include "formats/input/reader.hpp"
#include "primes/copy.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

namespace {

std::string range_text(Range range) { return formatted("{} to {}", range.first, range.last); }

// A job whose progress is in bytes read.
class Reading {
 public:
  Reading(const Options& options, const FileInfo& info) : job_(options, info.bytes) {}
  void operator()(u64 bytes) const { job_.advance(bytes); }

 private:
  mutable Job job_;
};

Range covered(const PrimeReader& reader, const FileInfo& info, Range wanted) {
  const Range held{info.start, info.stop};
  if (wanted.empty() || (held.contains(wanted.first) && held.contains(wanted.last))) return wanted;
  const Range below = held.empty() ? wanted : wanted.up_to(saturating_sub(held.first, 1));
  if (!info.range_is_stored && !first_prime_in(below) && !first_prime_in(wanted.above(held.last)))
    return wanted;
  fail(ErrorKind::not_found, "{} {}, and cannot answer for {}", reader.file().path(),
       held.empty() ? "holds no primes" : formatted("covers {}", range_text(held)), range_text(wanted));
}

}  // namespace

PrimeFile::PrimeFile(const std::string& path, const std::string& format, const Options& options)
    : reader_(open_reader(path, format)),
      info_{name_of(reader_->format()), reader_->file().size(), 0, 0, 0, 1, 0, false} {
  const auto [count, first, last, stored] = reader_->summary(Reading(options, info_));
  const Range range = stored.value_or(count == 0 ? Range{1, 0} : Range{first, last});
  info_ = {info_.format, info_.bytes, count, first, last, range.first, range.last, stored.has_value()};
}

u64 PrimeFile::count(u64 start, u64 stop, const Options& options) const {
  const Range range = covered(*reader_, info_, {start, stop});
  return start <= info_.first && stop >= info_.last ? info_.count
                                                    : reader_->count(range, Reading(options, info_));
}

u64 PrimeFile::nth(u64 n, const Options& options) const {
  if (n == 0) reject("primes are numbered from 1, so there is no 0th");
  if (n > info_.count) {
    fail(ErrorKind::not_found, "{} holds {} primes, not {}", reader_->file().path(), info_.count, n);
  }
  return reader_->at(n - 1, Reading(options, info_));
}

void PrimeFile::for_each_block(u64 start, u64 stop, const BlockVisitor& visit, const Options& options) const {
  const Reading reading(options, info_);
  const NumberCursor next = reader_->read(covered(*reader_, info_, {start, stop}), reading);
  for (auto run = next(); !run.empty(); run = next()) visit(run);
}

std::vector<u64> PrimeFile::primes(u64 start, u64 stop, const Options& options) const {
  const u64 size = count(start, stop, options);
  Job::require_room(saturating_mul(size, sizeof(u64)), "the primes of this range");
  std::vector<u64> found;
  found.reserve(size);
  for_each_block(
      start, stop, [&](std::span<const u64> run) { found.insert(found.end(), run.begin(), run.end()); },
      options);
  return found;
}

void PrimeFile::write(u64 start, u64 stop, const Output& output, const Options& options) const {
  const Range range = covered(*reader_, info_, {start, stop});
  const bool above_32_bits =
      stop > kMax32 && info_.last > kMax32 && reader_->count(range.above(kMax32), Reading(options, info_)) != 0;
  const CopyPart part{reader_.get(), count(start, stop, options),
                      std::min({stop, info_.last, above_32_bits ? kMax64 : kMax32})};
  copy_primes({&part, 1}, range, output, options);
}

void PrimeFile::check(const Options& options) const {
  static_cast<void>(reader_->PrimeReader::summary(Reading(options, info_)));
}

void PrimeFile::verify(u64 start, u64 stop, const Options& options) const {
  const Range range{start, stop};
  Job job(options);
  if (!job.tuning().dry_run) check(options);
  const auto poll = [&](u64 /*bytes*/) { job.poll(); };
  const NumberCursor next = reader_->read({0, kMax64}, poll);
  const auto refuse = [&](const std::string& cause) {
    fail(ErrorKind::bad_data, "{} is wrong: {}", reader_->file().path(), cause);
  };
  const auto extra = [&](u64 n) {
    refuse(
        formatted("{} is extra: {}", n,
                  range.contains(n) ? "it is not prime" : formatted("it lies outside {}", range_text(range))));
  };
  std::span<const u64> held = next();
  visit_in_order(job, range, nullptr, [&](std::span<const u64> sieved) {
    while (!sieved.empty()) {
      const auto [want, have] = std::ranges::mismatch(sieved, held);
      sieved = {want, sieved.end()};
      held = {have, held.end()};
      if (held.empty()) held = next();
      if (sieved.empty() || (!held.empty() && held[0] == sieved[0])) continue;
      if (!held.empty() && held[0] < sieved[0]) extra(held[0]);
      refuse(formatted("the prime {} is missing", sieved[0]));
    }
  });
  if (!held.empty()) extra(held[0]);
}

void PrimeFile::merge(std::span<const PrimeFile> files, const Output& output, const Options& options) {
  if (files.empty()) reject("there are no files to merge");
  std::vector<const PrimeFile*> ordered;
  for (const PrimeFile& file : files) {
    if (file.info_.start <= file.info_.stop) ordered.push_back(&file);
  }
  std::ranges::stable_sort(ordered, {}, [](const PrimeFile* file) { return file->info_.start; });
  std::vector<CopyPart> parts;
  for (const PrimeFile* file : ordered) {
    const FileInfo& own = file->info_;
    if (!parts.empty()) {
      const FileInfo& before = ordered[parts.size() - 1]->info_;
      const std::string pair =
          formatted("{} and {}", parts.back().reader->file().path(), file->reader_->file().path());
      if (own.start <= before.stop)
        fail(ErrorKind::bad_data, "{} overlap from {}", pair,
             range_text({own.start, std::min(own.stop, before.stop)}));
      const Range seam{before.stop + 1, own.start - 1};
      if (own.range_is_stored && before.range_is_stored && !seam.empty())
        fail(ErrorKind::bad_data, "{} leave a gap from {}", pair, range_text(seam));
      if (const auto missed = first_prime_in(seam)) {
        fail(ErrorKind::bad_data, "{} leave a gap: the prime {} lies between them", pair, *missed);
      }
    }
    parts.push_back({file->reader_.get(), own.count, own.last});
  }
  copy_primes(parts,
              ordered.empty() ? Range{1, 0} : Range{ordered.front()->info_.start, ordered.back()->info_.stop},
              output, options);
}

}  // namespace sievekit
