// The part of a report that follows the score and the sensors through time, and says whether the machine
// throttled.
#include <algorithm>
#include <array>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "machine_bench/run.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// The first third of the rounds is set against the last, and each needs a few.
constexpr size_t kMinRoundsForTrend = 6;

using ReadingOf = std::optional<double> (*)(const Moment&);

struct Quantity {
  const char* name;
  const char* unit;
  ReadingOf of;
};

constexpr Quantity kScoreQuantity{"score", "millions a second",
                                  [](const Moment& at) { return std::optional(at.score); }};
constexpr Quantity kClock{"clock", "MHz", [](const Moment& at) { return at.clock_mhz; }};
constexpr Quantity kHeat{"temperature", "degrees Celsius", [](const Moment& at) { return at.celsius; }};
constexpr Quantity kPower{"package power", "watts", [](const Moment& at) { return at.watts; }};

std::vector<double> readings(const Run& run, u64 threads, ReadingOf of) {
  std::vector<double> found;
  for (const Moment& moment : run.timeline) {
    if (const auto reading = of(moment); reading && moment.threads == threads) found.push_back(*reading);
  }
  return found;
}

// The medians of the first third and of the last.
struct Trend {
  double early;
  double late;

  [[nodiscard]] bool falls() const { return late < early * (1 - kQuietScore); }
};

std::optional<Trend> trend_of(const Run& run, const Quantity& quantity) {
  const std::vector<double> all = readings(run, run.most_threads(), quantity.of);
  if (all.size() < kMinRoundsForTrend) return std::nullopt;
  const auto third = std::ssize(all) / 3;
  return Trend{median_of({all.begin(), all.begin() + third}).value,
               median_of({all.end() - third, all.end()}).value};
}

std::string throttling_sentence(const Run& run) {
  double events = 0;
  for (const Moment& moment : run.timeline) events += moment.throttle_events.value_or(0);
  const std::optional<Trend> score = trend_of(run, kScoreQuantity);
  const std::optional<Trend> clock = trend_of(run, kClock);
  if (score && clock && score->falls() && clock->falls()) {
    return formatted("The machine throttled: its clock fell from {} to {} MHz, and its score from {} to {}.",
                     shown(clock->early), shown(clock->late), shown(score->early), shown(score->late));
  }
  if (events != 0)
    return formatted("The machine throttled: its cores slowed down {} times for their heat.", brief(events));
  if (!score) return "The run was too short to show throttling, which takes --duration 2m or more.";
  if (!score->falls()) return "The machine did not throttle: its score held from the first rounds to the last.";
  return formatted("The score fell from {} to {} during the run{}", shown(score->early), shown(score->late),
                   clock ? ", although the clock held." : ", so the machine may have throttled.");
}

LineChart chart_of(const Run& run, const Quantity& quantity) {
  LineChart chart{.title = formatted("The {} of {} under sievekit, over time", quantity.name, run.name()),
                  .x_axis = "seconds under load",
                  .y_axis = quantity.unit,
                  .is_linear = true};
  for (const Moment& moment : run.timeline) {
    const std::optional<double> reading = quantity.of(moment);
    if (!reading) continue;
    const std::string name = threads_text(moment.threads);
    if (chart.lines.empty() || chart.lines.back().name != name)
      chart.lines.push_back({name, {}, false, chart.lines.size()});
    chart.lines.back().points.emplace_back(moment.seconds, *reading);
  }
  return chart;
}

}  // namespace

std::optional<double> watts_on(const Run& run, u64 threads) {
  const std::vector<double> all = readings(run, threads, kPower.of);
  const double watts = all.empty() ? 0 : median_of(all).value;
  return watts > 0 ? std::optional(watts) : std::nullopt;
}

void add_timeline(Document& document, const Run& run) {
  if (run.timeline.empty()) return;
  document.summary.push_back(throttling_sentence(run));

  Gallery gallery{"Over time"};
  std::vector<std::string> missing;
  for (const Quantity& quantity : {kScoreQuantity, kClock, kHeat, kPower}) {
    gallery.line_charts.push_back(chart_of(run, quantity));
    if (gallery.line_charts.back().lines.empty()) missing.emplace_back(quantity.name);
  }
  document.add(gallery);
  if (!missing.empty())
    document.summary.push_back(formatted("The system gave no {}.", joined(missing, " or ")));

  Table table{"timeline",
              "",
              {{"threads", ""},
               {"seconds", ""},
               {"score", ""},
               {"mhz", ""},
               {"celsius", ""},
               {"watts", ""},
               {"throttle_events", ""}}};
  for (const Moment& at : run.timeline) {
    table.rows.push_back({at.threads, at.seconds, at.score, value_of(at.clock_mhz), value_of(at.celsius),
                          value_of(at.watts), value_of(at.throttle_events)});
  }
  document.add(table);
}

}  // namespace sievekit::cli
