#include "console/call.hpp"

#include "base/number.hpp"
#include "base/text.hpp"
#include "console/console.hpp"
#include "io/format.hpp"
#include "machine/files.hpp"
#include "machine/terminal.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {

using namespace detail;

unsigned checked_threads(u64 threads) {
  if (threads == 0 || threads > kMaxThreads) reject("--threads must be from 1 to {}", kMaxThreads);
  return static_cast<unsigned>(threads);
}

std::string one_path(const std::string& operand) {
  const std::vector<std::string> paths = platform::paths_matching(operand);
  if (paths.size() > 1) reject("{} stands for {} files, and this command takes one", operand, paths.size());
  return paths.front();
}

Call::Call(Arguments arguments) : arguments_(std::move(arguments)) {
  if (!arguments_.command->lists("--threads")) read_threads();
  if (!arguments_.command->lists("--algorithm"))
    options_.algorithm = text("--algorithm").value_or(arguments_.command->algorithm);
  at_most_one({"--quiet", "--progress"});
  options_.isa = text("--isa").value_or("auto");
  for (const char* flag : {"--memory", "--tile", "--block", "--split"}) {
    if (size(flag) == 0) reject("{} must be more than 0 bytes", flag);
  }
  options_.memory = size("--memory").value_or(0);
  send_to(text("--output").value_or("-"));
  options_.tile_bytes = size("--tile").value_or(0);
  options_.block_bytes = size("--block").value_or(0);
  if (is_dry_run()) options_.spare_memory = options_.memory;  // so a plan can be made for a larger machine
  setup(options_);                                            // rejects a wrong --isa, --tile or --block
}

void Call::read_threads() {
  const auto threads = number("--threads");
  if (!threads) return;
  options_.threads = checked_threads(*threads);
  if (options_.threads > 1 && options_.threads > worker_count()) limit_.emplace(options_.threads);
}

const std::vector<std::string>& Call::operands(size_t least, size_t most) const {
  const auto& given = arguments_.operands;
  if (given.size() >= least && given.size() <= most) return given;
  const std::string usage = formatted("{} {}", arguments_.command->name, arguments_.command->operands);
  reject(
      "{}; the form is '{}'",
      given.size() < least ? "too few arguments" : formatted("{} is one argument too many", quote(given[most])),
      trim(usage));
}

std::vector<std::string> Call::paths(size_t skipped) const {
  std::vector<std::string> found;
  for (const std::string& operand : std::span(operands(skipped + 1, kMax64)).subspan(skipped))
    std::ranges::copy(platform::paths_matching(operand), std::back_inserter(found));
  return found;
}

template <class Word>
std::vector<Word> Call::parsed_operands(size_t least, size_t most, size_t skipped,
                                        Word (*parse)(std::string_view)) const {
  std::vector<Word> values;
  for (const std::string& word :
       std::span(operands(least + skipped, saturating_add(most, skipped))).subspan(skipped)) {
    values.push_back(parse(word));
  }
  return values;
}

std::vector<u64> Call::numbers(size_t least, size_t most, size_t skipped) const {
  return parsed_operands(least, most, skipped, parse_number);
}

std::vector<u128> Call::wide_numbers(size_t least, size_t most, size_t skipped) const {
  return parsed_operands(least, most, skipped, parse_wide_number);
}

template <class Word>
BasicRange<Word> Call::parsed_range(size_t skipped, Word default_start, Word (*parse)(std::string_view)) const {
  if (const auto distance = parsed("--dist", parse)) {
    if (arguments_.operands.size() == skipped + 2) reject("give STOP or --dist, not both");
    const auto given = parsed_operands(0, 1, skipped, parse);
    const Word start = given.empty() ? default_start : given[0];
    if (*distance > ~start) reject("START + --dist is too large: the limit is 2^{}-1", 8 * sizeof start);
    return {start, start + *distance};
  }
  const auto given = parsed_operands(1, 2, skipped, parse);
  const BasicRange<Word> range{given.size() == 2 ? given[0] : default_start, given.back()};
  if (range.empty()) reject("START ({}) is above STOP ({})", range.first, range.last);
  return range;
}

Range Call::range(size_t skipped, u64 default_start) const {
  return parsed_range(skipped, default_start, parse_number);
}

WideRange Call::wide_range(size_t skipped) const { return parsed_range(skipped, u128{0}, parse_wide_number); }

std::optional<std::pair<u64, u64>> Call::shard() const {
  return parsed("--shard", [](std::string_view text) {
    const auto parts = split(text, '/');
    if (parts.size() != 2) reject("{} is not of the form I/N, as in 3/16", quote(text));
    return std::pair(parse_number(parts[0]), parse_number(parts[1]));
  });
}

wide::Listing Call::shard_of(const wide::Listing& whole) const {
  const auto part = shard();
  return part ? wide::shard(whole, part->first, part->second) : whole;
}

std::optional<std::string> Call::text(std::string_view flag) const {
  const auto found = arguments_.flags.find(flag);
  return found == arguments_.flags.end() ? std::nullopt : std::optional(found->second);
}

std::optional<u64> Call::number(std::string_view flag) const { return parsed(flag, parse_number); }

std::optional<u128> Call::wide_number(std::string_view flag) const { return parsed(flag, parse_wide_number); }
std::optional<u64> Call::size(std::string_view flag) const { return parsed(flag, parse_size); }

void Call::at_most_one(std::initializer_list<std::string_view> flags) const {
  std::string_view seen;
  for (const std::string_view flag : flags) {
    if (!has(flag)) continue;
    if (!seen.empty()) reject("{} and {} do not go together", seen, flag);
    seen = flag;
  }
}

void Call::complain(const Error& error) {
  tell(formatted("sievekit: {}", error.what()));
  status_ = exit_status(error);
}

ProgressStyle Call::progress_style() const {
  const char* const unit = arguments_.command->effort == Effort::game ? "heaps" : "numbers";
  return {has("--quiet"), has("--progress"), path_ == "-", shows_rate_ ? unit : nullptr};
}

void Call::send_to(const std::string& path) {
  path_ = path;
  options_.progress = progress_reporter(progress_style());
}

void Call::hide_rate() {
  shows_rate_ = false;
  options_.progress = progress_reporter(progress_style());
}

std::optional<Forecast> Call::forecast() const {
  if (!search_) return std::nullopt;
  const auto& [listing, machines] = *search_;
  const bool may_be_sparse = listing.pattern.members() > 1 || (listing.count && listing.pattern.modulus() > 1);
  if (!may_be_sparse) return std::nullopt;
  Forecast found = wide::forecast_matches(listing, options_);
  found.seconds /= machines;
  return found;
}

bool Call::may_take_formula() const {
  const auto is_chosen = [&](const Algorithm& formula) { return formula.name == options_.algorithm; };
  return std::ranges::any_of(formula_algorithms(), is_chosen);
}

Options Call::options_with_checkpoint() const {
  Options options = options_;
  options.checkpoint = text("--checkpoint").value_or("");
  if (has("--checkpoint") && options.checkpoint.empty()) reject("the checkpoint file needs a name");
  return options;
}

Output Call::output(const std::function<u64()>& true_index) const {
  if (!is_dry_run()) at_most_one({"--json", "--format"});
  const bool json = has("--json") && !is_dry_run();  // in a dry run, --json is for the plan
  Output output{path_,          print,           json ? "jsonl" : text("--format").value_or(""),
                has("--force"), has("--resume"), size("--split").value_or(0)};
  if (has("--index-from")) {
    if (output.format.empty() ? format_of_path(output.path) != Format::bfile : output.format != "bfile")
      reject("--index-from numbers the rows of a b-file; add --format bfile");
    output.first_index = true_index && text("--index-from") == "true" ? true_index() : number("--index-from");
  }
  if (output.path.empty()) reject("the output file needs a name");
  if (output.path == "-") output.path.clear();
  if (output.path.empty() && !is_dry_run() && !output.format.empty() &&
      is_binary(format_named(output.format)) && platform::is_terminal(kStandardOutput)) {
    reject("binary output is not written to a terminal; use -o FILE or a pipe");
  }
  return output;
}

}  // namespace sievekit::cli
