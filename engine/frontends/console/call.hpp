// One run of a command: its operands and flags as checked values, and the library's options made from them.
#pragma once

#include <optional>

#include "base/errors.hpp"
#include "base/range.hpp"
#include "console/command.hpp"
#include "console/console.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::cli {

using detail::Range;
using detail::u128;
using detail::u64;
using detail::WideRange;

inline constexpr Flag kDistFlag{"-d,--dist", "D", "End at START + D"};
inline constexpr Flag kResumeFlag{"--resume", nullptr, "Continue an unfinished output file"};
inline constexpr Flag kIndexFlag{"--index-from", "N",
                                 "Number a b-file's rows from N, or with 'true' by each prime's real index"};
inline constexpr Flag kShardFlag{"--shard", "I/N", "Only part I (from 1) of N equal parts of the range"};
inline constexpr Flag kEveryFlag{"--every", "STEP",
                                 "Print the running value at each multiple of STEP, and at STOP"};
inline constexpr Flag kCheckpointFlag{
    "--checkpoint", "FILE", "Sieve in chunks and record them here; the same command then goes on after a kill"};
inline constexpr Flag kDryRunFlag{"--dry-run", nullptr,
                                  "Print the method, threads, tasks and memory; do no work"};

inline int exit_status(const Error& error) { return error.kind() == ErrorKind::invalid_argument ? 2 : 1; }

// Rejects a value that --threads cannot have.
unsigned checked_threads(u64 threads);

// The one file that an operand names, with or without wildcards.
std::string one_path(const std::string& operand);

class Call {
 public:
  explicit Call(Arguments arguments);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() = default;

  // Rejects any other number of operands.
  const std::vector<std::string>& operands(size_t least, size_t most) const;  // NOLINT(*-nodiscard)

  // The operands after the first `skipped`, as the names of one or more files.
  [[nodiscard]] std::vector<std::string> paths(size_t skipped = 0) const;

  // The operands after the first `skipped`, as numbers.
  [[nodiscard]] std::vector<u64> numbers(size_t least, size_t most, size_t skipped = 0) const;
  [[nodiscard]] std::vector<u128> wide_numbers(size_t least, size_t most, size_t skipped = 0) const;

  // [START] STOP, or [START] with --dist, after the first `skipped` operands.
  [[nodiscard]] Range range(size_t skipped = 0, u64 default_start = 0) const;
  [[nodiscard]] WideRange wide_range(size_t skipped = 0) const;

  // The part that --shard asks for, or else the whole.
  [[nodiscard]] std::optional<std::pair<u64, u64>> shard() const;  // its index, and their count
  [[nodiscard]] wide::Listing shard_of(const wide::Listing& whole) const;

  [[nodiscard]] bool has(std::string_view flag) const { return arguments_.flags.contains(flag); }
  [[nodiscard]] std::optional<std::string> text(std::string_view flag) const;
  [[nodiscard]] std::optional<u64> number(std::string_view flag) const;
  [[nodiscard]] std::optional<u128> wide_number(std::string_view flag) const;
  [[nodiscard]] std::optional<u64> size(std::string_view flag) const;

  // Rejects more than one of these.
  void at_most_one(std::initializer_list<std::string_view> flags) const;

  [[nodiscard]] bool is_dry_run() const { return has("--dry-run"); }
  [[nodiscard]] const Options& options() const { return options_; }

  [[nodiscard]] Options options_with_checkpoint() const;

  // `true_index` gives the real index of the first row, for --index-from true.
  [[nodiscard]] Output output(const std::function<u64()>& true_index = {}) const;

  [[nodiscard]] bool may_take_formula() const;

  // For a job that looks for these matches, on so many machines: a dry run then says what to expect of it.
  void searches_for(const wide::Listing& listing, unsigned machines = 1) { search_ = {listing, machines}; }
  [[nodiscard]] std::optional<Forecast> forecast() const;

  // For work that is not counted in numbers or heaps.
  void hide_rate();

  // Reports a fault after which the command goes on. It then ends with that fault's status.
  void complain(const Error& error);
  [[nodiscard]] int status() const { return status_; }

  // In place of --output; "-" is standard output.
  void send_to(const std::string& path);

  // Reads a flag's value with `parse`, and names the flag in any complaint.
  template <class Parse>
  auto parsed(std::string_view flag, const Parse& parse) const -> std::optional<decltype(parse(""))> {
    const auto value = text(flag);
    if (!value) return std::nullopt;
    try {
      return parse(*value);
    } catch (const Error& error) {
      detail::fail(error.kind(), "{}: {}", flag, error.what());
    }
  }

 private:
  std::optional<std::pair<wide::Listing, unsigned>> search_;
  template <class Word>
  std::vector<Word> parsed_operands(size_t least, size_t most, size_t skipped,
                                    Word (*parse)(std::string_view)) const;
  template <class Word>
  detail::BasicRange<Word> parsed_range(size_t skipped, Word default_start,
                                        Word (*parse)(std::string_view)) const;

  void read_threads();
  [[nodiscard]] ProgressStyle progress_style() const;

  Arguments arguments_;
  std::string path_;
  int status_ = 0;
  bool shows_rate_ = true;
  Options options_;

  std::optional<ThreadLimit> limit_;
};

}  // namespace sievekit::cli
