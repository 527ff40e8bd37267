// The rows that some files hold between them, and their comparison with the sieve.
#pragma once

#include "prime_files/reading/reader.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit::detail::inline prime_files_layer {

// The files are in order, and hold matches of one pattern.
using Readers = std::span<const PrimeReader* const>;

inline std::string range_text(WideRange range) { return formatted("{} to {}", range.first, range.last); }

// What a worker needs to load a chunk.
inline constexpr u64 kLoadedChunkBytes = 8 * PrimeReader::kMaxChunkMembers + 384 * kKiB;

// Numbers the chunks of the files that can have first members in a range.
class StoredChunks {
 public:
  // It gives the members as a run of matches has them in the frame.
  StoredChunks(Readers readers, Frame frame, Range firsts);

  [[nodiscard]] u64 count() const {
    return parts_.empty() ? 0 : parts_.back().before + parts_.back().chunks.size();
  }
  std::span<const u64> load(u64 number, LoadedChunk& loaded) const;

  // A stage with a task for each chunk. It has `slot_bytes` in each slot.
  Stage plan(Job& job, const char* method, u64 slot_bytes) const;

 private:
  struct Part {
    const PrimeReader* reader;
    Range chunks;
    u64 before;
  };

  std::vector<Part> parts_;
  Frame frame_;
  WideRange firsts_;
};

// The files that can have rows in a range, and at least one. All have chunks, unless there is only one.
Readers readers_in(Readers readers, WideRange firsts);

// Keeps what a task throws until its turn, so that the fault that is reported is the first in the file.
class FaultInOrder {
 public:
  void catch_in(FunctionRef<void()> action) {
    try {
      action();
    } catch (const Error&) {
      fault_ = std::current_exception();
    }
  }

  // Throws what was caught, or returns true, as a consumer does to go on.
  [[nodiscard]] bool pass() const {
    if (fault_) std::rethrow_exception(fault_);
    return true;
  }

 private:
  std::exception_ptr fault_;
};

// Throws ErrorKind::bad_data at the first difference between the rows of the files that begin in `firsts` and
// the matches that `read` visits.
void compare_rows(Readers readers, Frame frame, Range firsts, LoadedChunk& loaded,
                  FunctionRef<void(NumbersVisitor)> read);

// Loads every chunk, and reports the first fault.
void check_file(const PrimeReader& reader, const Options& options);

// Checks that the file holds just the matches that lie in a range, which the job's frame has.
Work<void> plan_verification(Job& job, const PrimeReader& reader, WideRange range);

// The first member of the first match that begins in `firsts`, by sieving.
std::optional<u128> first_match_in(WideRange firsts, const Pattern& pattern);

}  // namespace sievekit::detail::inline prime_files_layer
