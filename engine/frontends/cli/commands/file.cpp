#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "sievekit/files.hpp"

namespace sievekit::cli {
namespace {

// Those that say what the input holds, and then `more`.
std::vector<Flag> input_flags(std::initializer_list<Flag> more = {}) {
  std::vector<Flag> flags{
      {"--from", "NAME", "The input's format (default: by its first bytes, then its extension)"},
      {"--column", "NAME", "A table's column of primes, by name or from 1, or their key in JSON"},
      {"--tuplet", "K", "The input lists prime K-tuplets"},
      {"--pattern", "OFFSETS", "The input lists matches of this pattern"},
      {"--consecutive", nullptr, "Only those with no other prime between their members"},
      {"--forms", "FORMS", "The input lists primes with these forms of them"},
      {"--mod", "Q", "The input lists only those that are A modulo Q"},
      {"--residue", "A", "Goes with --mod"}};
  flags.insert(flags.end(), more);
  return flags;
}

Input input_of(const Call& call) {
  return {call.text("--from").value_or(""), call.text("--column").value_or(""), pattern_of(call)};
}

wide::PrimeFile open(const Call& call, const std::string& operand) {
  return wide::PrimeFile(input_path(operand), input_of(call), call.options());
}

// FILE [[START] STOP]
std::pair<wide::PrimeFile, WideRange> query_of(const Call& call) {
  const auto& operands = call.operands(1, 3);

  const auto range =
      operands.size() > 1 || call.has("--dist") ? std::optional(call.wide_range(1)) : std::nullopt;
  const wide::PrimeFile file = open(call, operands[0]);
  return {file, range.value_or(WideRange{file.info().start, file.info().stop})};
}

// What a command has to say of one file.
struct Finding {
  std::string text;
  Json json;
};

// Reports on each operand. With several, each report is led by its file's name, and a faulty file does not stop
// the rest.
void report_each(Call& call, const char* before_name, const char* after_name,
                 detail::FunctionRef<Finding(const std::string& path)> examine) {
  const std::vector<std::string> paths = call.paths();
  const bool has_several = paths.size() > 1;
  Report report(call,
                has_several ? Results::rows : Results::one);  // before the files, which may take long to read
  for (const std::string& path : paths) {
    std::optional<Finding> finding;
    try {
      finding = examine(path);
    } catch (const Error& error) {
      if (!has_several || error.kind() == ErrorKind::invalid_argument) throw;
      call.complain(error);
      continue;
    }
    if (has_several) finding->json["file"] = path;
    const std::string lead = has_several ? before_name + detail::printable(path) + after_name : "";
    report.line(lead + finding->text, [&] { return finding->json; });
    report.flush();
  }
  report.finish();
}

// Among several files, the primes and the ranges are columns that have no bound.
Finding describe_file(const wide::FileInfo& found, bool is_one_of_several) {
  std::vector<std::pair<const char*, u128>> fields;
  if (found.count != 0) fields.insert(fields.end(), {{"first", found.first}, {"last", found.last}});
  if (found.range_is_stored) fields.insert(fields.end(), {{"start", found.start}, {"stop", found.stop}});

  std::string text = formatted("format {}\nbytes {}\ncount {}", found.format, found.bytes, found.count);
  Json json{{"format", found.format}, {"bytes", json_number(found.bytes)}, {"count", json_number(found.count)}};
  for (const auto& [name, value] : fields) {
    text += formatted("\n{} {}", name, value);
    json[name] = json_number(value, is_one_of_several ? detail::kMax128 : value);
  }
  if (!found.part.empty()) {
    text += "\n" + found.part;
    json["part"] = found.part;
  }
  return {text, json};
}

void file_info(Call& call) {
  const bool has_several = call.paths().size() > 1;
  report_each(call, "file ", "\n",
              [&](const std::string& path) { return describe_file(open(call, path).info(), has_several); });
}

// Says what has been checked, and what a file of this format cannot show.
std::string verdict(const Call& call, const wide::FileInfo& info, WideRange range, bool ends_are_checked) {
  const bool has_pattern =
      call.has("--tuplet") || call.has("--pattern") || call.has("--forms") || call.has("--mod");
  const char* const noun = has_pattern ? "matches" : "primes";
  std::string text;
  if (call.has("--quick")) {
    text = formatted("ok: {} numbers, not sieved again", info.count);
  } else if (range.empty()) {
    text = formatted("ok: no {}", noun);
  } else {
    text = formatted("ok: {}{} {} from {} to {}", ends_are_checked ? "all " : "", info.count, noun, range.first,
                     range.last);
  }
  if (!info.part.empty()) text += "; " + info.part;
  if (!ends_are_checked) text += "; the ends are unchecked without --range";
  if (!detail::is_binary(detail::format_named(info.format)))
    text +=
        formatted("; {} line{} passed over", info.lines_passed_over, info.lines_passed_over == 1 ? "" : "s");
  return text;
}

std::optional<WideRange> given_range(const Call& call) {
  const auto given = call.parsed("--range", [](std::string_view text) {
    const auto ends = detail::split(text, '\n');
    return WideRange{detail::parse_wide_number(ends.front()), detail::parse_wide_number(ends.back())};
  });
  if (given && given->empty()) detail::reject("--range: START is above STOP");
  return given;
}

void file_verify(Call& call) {
  call.at_most_one({"--quick", "--range"});
  call.at_most_one({"--quick", "--dry-run"});
  const std::optional<WideRange> given = given_range(call);
  const auto range_for = [&](const wide::PrimeFile& file) {
    return given.value_or(WideRange{file.info().start, file.info().stop});
  };
  if (call.is_dry_run()) {
    const wide::PrimeFile file = open(call, call.operands(1, 1)[0]);
    return print_plan(call,
                      file.plan_verify(range_for(file).first, range_for(file).last, call.options()).plan());
  }
  report_each(call, "", ": ", [&](const std::string& path) {
    const wide::PrimeFile file = open(call, path);
    const wide::FileInfo& info = file.info();
    const WideRange range = range_for(file);
    const bool sieved = !call.has("--quick");
    sieved ? file.verify(range.first, range.last, call.options()) : file.check(call.options());
    const bool ends_are_checked = given || info.range_is_stored;
    return Finding{verdict(call, info, range, ends_are_checked),
                   {{"ok", true},
                    {"count", json_number(info.count)},
                    {"sieved", sieved},
                    {"ends_checked", ends_are_checked},
                    {"lines_passed_over", info.lines_passed_over}}};
  });
}

void file_count(Call& call) {
  answer(call, "count", [&] {
    const auto [file, range] = query_of(call);
    return file.count(range.first, range.last, call.options());
  });
}

void file_list(Call& call) {
  const auto [file, range] = query_of(call);
  file.write(range.first, range.last,
             list_output(call, pattern_of(call), std::max(range.first, file.info().first)), call.options());
}

void file_nth(Call& call) {
  const u64 n = call.numbers(1, 1, 1)[0];
  answer(call, "prime", [&] { return open(call, call.operands(2, 2)[0]).nth(n, call.options()); });
}

template <auto kNeighbour>
void file_neighbour(Call& call) {
  const u128 n = call.wide_numbers(1, 1, 1)[0];
  answer(call, "prime", [&] { return (open(call, call.operands(2, 2)[0]).*kNeighbour)(n); });
}

void file_is_prime(Call& call) {
  const std::vector<std::string>& operands = call.operands(1, detail::kMax64);
  if (operands.size() == 1 && operands[0] == "-")
    detail::reject("standard input cannot hold both the file and the numbers");
  Report report(call, Results::rows);
  const wide::PrimeFile file = open(call, operands[0]);
  const wide::NumberStream input = input_numbers(call, 1);
  input.for_each_batch([&](std::span<const u128> numbers) {
    for (const u128 n : numbers) report_primality(report, n, input.largest, file.is_prime(n));
    report.flush();
  });
  report.finish();
}

void file_extend(Call& call) {
  if (call.has("--output")) detail::reject("a file is extended under its own name, not with --output");
  const u128 stop = call.wide_numbers(1, 1, 1)[0];
  const std::string path = one_path(call.operands(2, 2)[0]);
  call.send_to(path);
  carry_out(call, open(call, path).plan_extend(stop, call.options()));
}

// For the commands whose output is an operand.
void send_to_operand(Call& call, const std::string& target) {
  if (call.has("--output")) detail::reject("OUT is named as an argument here, not with --output");
  call.send_to(target);
  static_cast<void>(call.output([] { return 1; }));  // a wrong flag is refused before the files are read
}

void file_convert(Call& call) {
  const auto& operands = call.operands(2, 2);
  send_to_operand(call, operands[1]);
  const wide::PrimeFile file = open(call, operands[0]);
  const wide::FileInfo& info = file.info();
  file.write(info.start, info.stop, list_output(call, pattern_of(call), info.first), call.options());
}

// The least prime in any of the files, or 0.
u128 first_prime_in(const Call& call, std::span<const std::string> paths) {
  u128 first = 0;
  for (const std::string& path : paths) {
    if (detail::is_written_in_place(path))
      detail::reject("--index-from true reads each part twice, so {} must be a regular file", path);
    const wide::FileInfo info = open(call, path).info();
    if (info.count != 0 && (first == 0 || info.first < first)) first = info.first;
  }
  return first;
}

void file_merge(Call& call) {
  const auto& operands = call.operands(2, detail::kMax64);
  send_to_operand(call, operands[0]);
  const std::optional<WideRange> range = given_range(call);
  std::vector<std::string> paths = call.paths(1);
  std::ranges::transform(paths, paths.begin(), input_path);
  const bool needs_start = call.text("--index-from") == "true";
  const u128 start = range ? range->first : needs_start ? first_prime_in(call, paths) : 0;
  const Output output = list_output(call, pattern_of(call), start);
  if (!range) return wide::PrimeFile::merge(paths, input_of(call), output, call.options());
  wide::PrimeFile::merge(paths, input_of(call), range->first, range->last, output, call.options());
}

}  // namespace

void add_file(Commands& commands) {
  commands.push_back({"file", "COMMAND FILE ...", "Query, check, convert and merge files of primes",
                      "  sievekit list 1e9 -o p.primes\n"
                      "  sievekit file nth p.primes 1e6",
                      nullptr});
  commands.push_back({"file info", "FILE...", "The format, size, count and range",
                      "  sievekit file info p.primes", file_info, input_flags(), Effort::parallel});
  commands.push_back({"file verify", "FILE...",
                      "Check the structure and checksums, then sieve again and compare",
                      "  sievekit file verify p.primes\n"
                      "  sievekit file verify p.txt --range 0 1e9",
                      file_verify,
                      input_flags({{"--quick", nullptr, "Do not sieve again"},
                                   {"--range", "START STOP", "The range that the file should cover"},
                                   kDryRunFlag})});
  commands.push_back({"file count", "FILE [[START] STOP]", "Count the file's primes",
                      "  sievekit file count p.primes 1e6 2e6", file_count, input_flags({kDistFlag}),
                      Effort::parallel});
  commands.push_back({"file list", "FILE [[START] STOP]", "List the file's primes",
                      "  sievekit file list p.primes 100 200", file_list,
                      input_flags({kDistFlag, kResumeFlag, kIndexFlag}), Effort::parallel});
  commands.push_back({"file nth", "FILE N", "The file's Nth prime", "  sievekit file nth p.primes 1e6",
                      file_nth, input_flags(), Effort::parallel});
  commands.push_back({"file next", "FILE X", "The file's first prime after X",
                      "  sievekit file next p.primes 1e6", file_neighbour<&wide::PrimeFile::next_prime>,
                      input_flags(), Effort::parallel});
  commands.push_back({"file prev", "FILE X", "The file's last prime before X",
                      "  sievekit file prev p.primes 1e6", file_neighbour<&wide::PrimeFile::prev_prime>,
                      input_flags(), Effort::parallel});
  commands.push_back(
      {"file is-prime", "FILE [X...]", "Say whether the file has each number; without any, read standard input",
       "  sievekit file is-prime p.primes 91 97", file_is_prime, input_flags(), Effort::parallel});
  commands.push_back({"file extend", "FILE STOP", "Check a file, and grow it up to STOP",
                      "  sievekit file extend p.primes 1.1e9", file_extend, input_flags({kDryRunFlag})});
  commands.push_back({"file convert", "IN OUT", "Write the same primes in another format",
                      "  sievekit file convert p.primes p.npy", file_convert,
                      input_flags({kResumeFlag, kIndexFlag}), Effort::parallel});
  commands.push_back(
      {"file merge", "OUT IN...", "Join parts, refusing overlaps, gaps and missing parts",
       "  sievekit file merge all.primes part-*.primes", file_merge,
       input_flags({{"--range", "START STOP", "Join only this range, and not the whole of the parts' job"},
                    kResumeFlag,
                    kIndexFlag}),
       Effort::parallel});
}

}  // namespace sievekit::cli
