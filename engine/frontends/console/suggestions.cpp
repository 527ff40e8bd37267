#include "console/suggestions.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// The fewest insertions, deletions, changes and swaps of neighbours that turn one word into the other.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = i == 0 || j == 0 ? i + j
                                    : std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                                cost[i - 1][j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

// The value, which may be empty, of a word that is this option.
std::optional<std::string> value_of(std::string_view word, std::string_view brief, std::string_view full) {
  if (!brief.empty() && word.starts_with(brief)) return std::string(word.substr(brief.size()));
  if (word.substr(0, word.find('=')) != full) return std::nullopt;
  return std::string(word.substr(std::min(full.size() + 1, word.size())));
}

}  // namespace

std::string did_you_mean(std::string_view word, std::span<const std::string> names) {
  const std::string typed = lower_case(word.substr(0, std::min<size_t>(word.find('='), 40)));
  size_t least = typed.size() < 7 ? 2 : 3;
  std::string suggestion;
  for (const std::string& name : names) {
    const size_t distance = typed.size() > 3 && name.starts_with(typed) ? 1 : edit_distance(typed, name);
    if (distance >= least) continue;
    least = distance;
    suggestion = formatted("; did you mean '{}'?", name);
  }
  return suggestion;
}

std::string from_primesieve(std::span<const std::string> words) {
  std::string command = "count";
  std::vector<std::string> numbers;
  std::string options;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto pass_on = [&](const char* name, const std::string& value) {
      options += formatted(" {} {}", name, value.empty() && i + 1 < words.size() ? words[++i] : value);
    };
    const auto print = value_of(word, "-p", "--print");
    if (!word.empty() && is_digit(word[0])) {
      numbers.push_back(word);
    } else if (const auto members = print ? print : value_of(word, "-c", "--count")) {
      if (print) command = "list";
      if (members->size() > 1) return {};  // each kind of tuplet needs a command of its own
      if (!members->empty() && members != "1") pass_on("--tuplet", *members);
    } else if (word == "-n" || word == "--nth-prime") {
      command = "nth";
    } else if (word == "--cpu-info") {
      command = "info";
    } else if (const auto mode = value_of(word, "-S", "--stress-test")) {
      command = lower_case(*mode) == "ram" ? "stress --mode memory" : "stress";
    } else if (const auto time = value_of(word, "", "--timeout")) {
      pass_on("--duration", *time);
    } else if (const auto distance = value_of(word, "-d", "--dist")) {
      pass_on("--dist", *distance);
    } else if (const auto threads = value_of(word, "-t", "--threads")) {
      pass_on("-t", *threads);
    } else if (word == "-q" || word == "--quiet" || word == "--no-status" || word == "--time") {
      options += word == "--time" ? " --time" : " -q";
    } else {
      return {};
    }
  }
  if (numbers.empty() && command != "info" && !command.starts_with("stress")) return {};
  if (command == "nth" && numbers.size() == 2) numbers[1].insert(0, "--after ");
  for (const std::string& number : numbers) command += " " + number;
  return printable(command + options);
}

}  // namespace sievekit::cli
