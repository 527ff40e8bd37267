#include "formats/file.hpp"
#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "sievekit/files.hpp"

namespace sievekit::cli {
namespace {

constexpr Flag kFrom{"--from", "NAME", "The input's format (default: by its first bytes, then its extension)"};

PrimeFile open(const Call& call, const std::string& path) {
  return PrimeFile(path, call.text("--from").value_or(""), call.options());
}

// FILE [START STOP]
std::pair<PrimeFile, Range> query_of(const Call& call) {
  const auto& operands = call.operands(1, 3);
  if (operands.size() == 2 && !call.has("--dist")) detail::reject("give both START and STOP, or neither");
  const auto range = operands.size() > 1 || call.has("--dist") ? std::optional(call.range(1)) : std::nullopt;
  const PrimeFile file = open(call, operands[0]);
  return {file, range.value_or(Range{file.info().start, file.info().stop})};
}

void file_info(Call& call) {
  const FileInfo found = open(call, call.operands(1, 1)[0]).info();
  const auto field = [](const char* name, u64 value) { return formatted("\n{} {}", name, value); };
  std::string text =
      formatted("format {}{}{}", found.format, field("bytes", found.bytes), field("count", found.count));
  if (found.count != 0) text += field("first", found.first) + field("last", found.last);
  if (found.range_is_stored) text += field("start", found.start) + field("stop", found.stop);
  Report report(call);
  report.line(text, [&](JsonLine json) {
    json.text("format", found.format).big("bytes", found.bytes).big("count", found.count);
    if (found.count != 0) json.big("first", found.first).big("last", found.last);
    if (found.range_is_stored) json.big("start", found.start).big("stop", found.stop);
    return json;
  });
  report.finish();
}

void file_verify(Call& call) {
  call.at_most_one({"--quick", "--range"});
  call.at_most_one({"--quick", "--dry-run"});
  const std::string& path = call.operands(1, 1)[0];
  const auto given = call.parsed("--range", [](std::string_view text) {
    const auto ends = detail::split(text, '\n');
    return Range{detail::parse_number(ends.front()), detail::parse_number(ends.back())};
  });
  if (given && given->empty()) detail::reject("--range: START is above STOP");
  Report report(call);
  const PrimeFile file = open(call, path);
  const Range range = given.value_or(Range{file.info().start, file.info().stop});
  const bool sieved = !call.has("--quick");
  sieved ? file.verify(range.first, range.last, call.options()) : file.check(call.options());
  const std::string count = std::to_string(file.info().count);
  report.line(!sieved         ? formatted("ok: {} numbers, not sieved again", count)
              : range.empty() ? "ok: no primes"
                              : formatted("ok: all {} primes from {} to {}", count, range.first, range.last),
              [&](JsonLine json) {
                return json.truth("ok", true).big("count", file.info().count).truth("sieved", sieved);
              });
  report.finish();
}

void file_count(Call& call) {
  report_number(call, "count", [&] {
    const auto [file, range] = query_of(call);
    return file.count(range.first, range.last, call.options());
  });
}

void file_list(Call& call) {
  const auto [file, range] = query_of(call);
  file.write(range.first, range.last, call.output(), call.options());
}

void file_nth(Call& call) {
  const u64 n = call.numbers(1, 1, 1)[0];
  report_number(call, "prime", [&] { return open(call, call.operands(2, 2)[0]).nth(n, call.options()); });
}

void join(Call& call, const std::string& target, std::span<const std::string> sources) {
  if (call.has("--output")) detail::reject("OUT is named as an argument here, not with --output");
  call.send_to(target);
  const Output output = call.output();
  std::vector<PrimeFile> files;
  for (const std::string& path : sources) files.push_back(open(call, path));
  PrimeFile::merge(files, output, call.options());
}

void file_convert(Call& call) { join(call, call.operands(2, 2)[1], std::span(call.operands(2, 2)).first(1)); }

void file_merge(Call& call) {
  const auto& operands = call.operands(2, detail::kMax64);
  detail::allow_many_open_files();
  join(call, operands[0], std::span(operands).subspan(1));
}

}  // namespace

void add_file(Commands& commands) {
  commands.push_back({"file", "COMMAND FILE ...", "Query, check, convert and merge files of primes",
                      "  sievekit list 1e9 -o p.primes\n"
                      "  sievekit file nth p.primes 1e6",
                      nullptr});
  commands.push_back({"file info",
                      "FILE",
                      "The format, size, count and range",
                      "  sievekit file info p.primes",
                      file_info,
                      {kFrom}});
  commands.push_back({"file verify",
                      "FILE",
                      "Check the structure and checksums, then sieve again and compare",
                      "  sievekit file verify p.primes\n"
                      "  sievekit file verify p.txt --range 0 1e9",
                      file_verify,
                      {{"--quick", nullptr, "Do not sieve again"},
                       {"--range", "START STOP", "The range that the file should cover"},
                       kDryRunFlag,
                       kFrom}});
  commands.push_back({"file count",
                      "FILE [START STOP]",
                      "Count the file's primes",
                      "  sievekit file count p.primes 1e6 2e6",
                      file_count,
                      {kDistFlag, kFrom}});
  commands.push_back({"file list",
                      "FILE [START STOP]",
                      "List the file's primes",
                      "  sievekit file list p.primes 100 200",
                      file_list,
                      {kDistFlag, kResumeFlag, kFrom}});
  commands.push_back(
      {"file nth", "FILE N", "The file's Nth prime", "  sievekit file nth p.primes 1e6", file_nth, {kFrom}});
  commands.push_back({"file convert",
                      "IN OUT",
                      "Write the same primes in another format",
                      "  sievekit file convert p.primes p.npy",
                      file_convert,
                      {kResumeFlag, kFrom}});
  commands.push_back({"file merge",
                      "OUT IN...",
                      "Join parts, refusing overlaps and gaps",
                      "  sievekit file merge all.primes part-*.primes",
                      file_merge,
                      {kResumeFlag, kFrom}});
}

}  // namespace sievekit::cli
