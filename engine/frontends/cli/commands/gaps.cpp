#include "sievekit/gaps.hpp"

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"

namespace sievekit::cli {

std::vector<Flag> gap_flags(std::initializer_list<Flag> more) {
  std::vector<Flag> flags{kDistFlag,
                          kDryRunFlag,
                          {"--min", "G", "All gaps of G or more, not only the records"},
                          {"--histogram", nullptr, "GAP COUNT for each size that occurs"}};
  flags.insert(flags.end(), more);
  return flags;
}

void report_gap_header(Report& report, bool histogram, bool merit) {
  if (report.format() == detail::Format::csv)
    report.line(histogram ? "gap,count" : merit ? "gap,prime,merit" : "gap,prime");
}

void report_gap(Report& report, const Gap& gap, bool merit) {
  const auto ratio = [&] {
    return formatted("{:.4f}", detail::real(gap.size) / std::log(detail::real(gap.prime)));
  };
  if (report.is_json()) {
    JsonLine json;
    json.small("gap", gap.size).big("prime", gap.prime);
    return report.line((merit ? json.raw("merit", ratio()) : json).str());
  }
  std::array<char, 2 * detail::kMaxDigits> digits;  // there may be millions of lines
  char* const separator = detail::put(digits.data(), gap.size);
  *separator = report.separator();
  const std::string_view line(digits.data(), detail::put(separator + 1, gap.prime));
  merit ? report.line(formatted("{}{}{}", line, report.separator(), ratio())) : report.line(line);
}

void report_histogram(Report& report, const std::map<u64, u64>& histogram) {
  for (const auto& entry : histogram) {
    report.line(formatted("{}{}{}", entry.first, report.separator(), entry.second),
                [&](JsonLine json) { return json.small("gap", entry.first).big("count", entry.second); });
  }
}

namespace {

void gaps(Call& call) {
  call.at_most_one({"--min", "--histogram", "--first"});
  call.at_most_one({"--merit", "--histogram"});
  const bool merit = call.has("--merit");
  const Range range = call.range();
  const auto least = call.number("--min");
  Report report(call, Results::rows, kRowFormats);
  report_gap_header(report, call.has("--histogram"), merit);
  const Options options = report.flushing(call.options());
  const auto print = [&](const Gap& gap) { report_gap(report, gap, merit); };
  if (call.has("--histogram")) {
    report_histogram(report, gap_histogram(range.first, range.last, options));
  } else if (call.has("--first")) {
    for_each_first_gap(range.first, range.last, print, options);
  } else if (least) {
    for_each_gap(range.first, range.last, *least, print, options);
  } else {
    for_each_record_gap(range.first, range.last, print, options);
  }
  report.finish();
}

}  // namespace

void add_gaps(Commands& commands) {
  commands.push_back(
      {"gaps", "[START] STOP", "List record gaps between primes, as GAP PRIME",
       "  sievekit gaps 1e9\n"
       "  sievekit gaps 1e9 --min 250\n"
       "  sievekit gaps 1e6 --histogram",
       gaps,
       gap_flags({{"--first", nullptr, "The first gap of each size"},
                  {"--merit", nullptr, "Add a column: the gap divided by the logarithm of its prime"}})});
}

}  // namespace sievekit::cli
