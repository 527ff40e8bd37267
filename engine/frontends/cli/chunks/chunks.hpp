// The finished chunks of a job, in memory and in a journal.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "base/range.hpp"
#include "io/output/journal.hpp"

namespace sievekit::cli {

using detail::Range;
using detail::u64;

// A chunk's result, in whatever form its command chooses.
using Words = std::vector<u64>;

class Chunks {
 public:
  struct Finished {
    u64 last;
    Words words;
  };

  explicit Chunks(Range range) : range_(range) {}

  // Records each chunk in this file from now on. With `resume`, first takes those that it has of the same job.
  // Returns whether it did.
  bool keep_journal(const std::string& path, const std::string& job, bool resume, bool force);
  void remove_journal() const;

  // Whether a chunk that starts here was handed out before the job was resumed.
  [[nodiscard]] bool was_begun(u64 first) const { return begun_.contains(first); }

  [[nodiscard]] bool is_resumed() const { return !begun_.empty() || !finished_.empty(); }

  void begin(Range chunk);
  void add(Range chunk, Words words);

  // By first number.
  [[nodiscard]] const std::map<u64, Finished>& finished() const { return finished_; }

  [[nodiscard]] std::vector<const Words*> results() const;
  [[nodiscard]] u64 finished_size() const;

  // The rest of the range, in order.
  [[nodiscard]] std::vector<Range> unfinished() const;

 private:
  void replay();

  Range range_;
  std::optional<detail::Journal> journal_;
  std::set<u64> begun_;
  std::map<u64, Finished> finished_;
};

}  // namespace sievekit::cli
