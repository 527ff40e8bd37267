#include "sievekit/gaps.hpp"

#include "base/formatted.hpp"
#include "cli/commands/commands.hpp"

namespace sievekit::cli {

std::vector<Flag> gap_flags() {
  return {kDistFlag,
          kDryRunFlag,
          {"--min", "G", "All gaps of G or more, not only the records"},
          {"--histogram", nullptr, "GAP COUNT for each size that occurs"}};
}

void report_gap_header(Report& report, bool histogram) {
  if (report.format() == detail::Format::csv) report.line(histogram ? "gap,count" : "gap,prime");
}

void report_gap(Report& report, const Gap& gap) {
  report.line(formatted("{}{}{}", gap.size, report.separator(), gap.prime),
              [&](JsonLine json) { return json.small("gap", gap.size).big("prime", gap.prime); });
}

void report_histogram(Report& report, const std::map<u64, u64>& histogram) {
  for (const auto& entry : histogram) {
    report.line(formatted("{}{}{}", entry.first, report.separator(), entry.second),
                [&](JsonLine json) { return json.small("gap", entry.first).big("count", entry.second); });
  }
}

namespace {

void gaps(Call& call) {
  call.at_most_one({"--min", "--histogram"});
  const Range range = call.range();
  const auto least = call.number("--min");
  Report report(call, kGapFormats);
  report_gap_header(report, call.has("--histogram"));
  Options options = call.options();
  options.progress = [&](const Progress& progress) {  // rare finds are shown as they come
    report.flush();
    call.options().progress(progress);
  };
  const auto print = [&](const Gap& gap) { report_gap(report, gap); };
  if (call.has("--histogram")) {
    report_histogram(report, gap_histogram(range.first, range.last, options));
  } else if (least) {
    for_each_gap(range.first, range.last, *least, print, options);
  } else {
    for_each_record_gap(range.first, range.last, print, options);
  }
  report.finish();
}

}  // namespace

void add_gaps(Commands& commands) {
  commands.push_back({"gaps", "[START] STOP", "List record gaps between primes, as GAP PRIME",
                      "  sievekit gaps 1e9\n"
                      "  sievekit gaps 1e9 --min 250\n"
                      "  sievekit gaps 1e6 --histogram",
                      gaps, gap_flags()});
}

}  // namespace sievekit::cli
