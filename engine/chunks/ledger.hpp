// The finished chunks of a job. Their summaries stay in a journal, and take no memory.
#pragma once

#include <map>
#include <set>

#include "base/range.hpp"
#include "io/output/journal.hpp"

namespace sievekit::detail::inline chunks_layer {

using WordsVisitor = FunctionRef<void(std::span<const u64> words)>;

class Ledger {
 public:
  // `read` gives no more words at once.
  static constexpr size_t kMaxSliceWords = 4096;

  // What to do with a journal that is there already.
  struct Earlier {
    bool resume = false;       // take the chunks that it has of the same job
    bool force = false;        // start over
    std::string former_job{};  // another name that it can have for the same job
  };

  // With an empty path, the journal is a temporary file.
  Ledger(Range range, const std::string& path, const std::string& job, const Earlier& earlier);
  explicit Ledger(Range range) : Ledger(range, "", "", Earlier{}) {}

  void remove_journal() const;

  // Whether an earlier run has handed out any chunk, and one that starts at `first`.
  [[nodiscard]] bool is_resumed() const { return !begun_.empty() || !finished_.empty(); }
  [[nodiscard]] bool was_begun(u64 first) const { return begun_.contains(first); }

  // Whether it goes on with a journal that has the job's former name.
  [[nodiscard]] bool has_former_name() const { return has_former_name_; }

  void begin(Range chunk);

  // Records a chunk, with the words that `summarise` gives.
  void add(Range chunk, FunctionRef<void(WordsVisitor keep)> summarise);

  [[nodiscard]] bool is_finished(u64 first) const { return finished_.contains(first); }
  [[nodiscard]] u64 finished_size() const;

  // The rest of the range, in order.
  [[nodiscard]] std::vector<Range> unfinished() const;

  // Visits the words of each finished chunk, in order. Long summaries come in slices of kMaxSliceWords.
  void read(WordsVisitor visit) const;

 private:
  struct Finished {
    u64 last;
    u64 first_record;
    u64 words;
  };

  void replay();

  Range range_;
  bool has_name_;
  bool has_former_name_ = false;
  Journal journal_;
  std::set<u64> begun_;
  std::map<u64, Finished> finished_;  // by first number
};

}  // namespace sievekit::detail::inline chunks_layer
