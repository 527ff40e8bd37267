// The page's charts, as SVG.
#include <algorithm>
#include <cmath>

#include "base/formatted.hpp"
#include "cli/bench/document.hpp"

namespace sievekit::cli {

using detail::formatted;

namespace {

constexpr const char* kInk = "#2563b0";
constexpr const char* kLossInk = "#c2571a";
constexpr const char* kGridInk = "#dfe4ea";

class Canvas {
 public:
  Canvas(double width, double height, std::string_view title)
      : svg_(R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" font-family="sans-serif" font-size="12")" +
             number("width", width) + number("height", height) + " viewBox=\"0 0 " + shown(width) + " " +
             shown(height) + "\"><title>" + escaped(title) + "</title>\n") {}

  void line(double x1, double y1, double x2, double y2, const std::string& ink, const std::string& more = "") {
    svg_ += formatted("<line{}{}{}{} stroke=\"{}\" {}/>\n", number("x1", x1), number("y1", y1),
                      number("x2", x2), number("y2", y2), ink, more);
  }
  void dot(double x, double y) {
    svg_ += formatted("<circle r=\"3.5\"{}{} fill=\"{}\"/>\n", number("cx", x), number("cy", y), kInk);
  }
  void label(double x, double y, const std::string& anchor, std::string_view text) {
    svg_ += formatted("<text{}{} text-anchor=\"{}\">{}</text>\n", number("x", x), number("y", y), anchor,
                      escaped(text));
  }

  [[nodiscard]] std::string finish() const { return svg_ + "</svg>\n"; }

 private:
  static std::string number(const std::string& name, double value) {
    return formatted(" {}=\"{}\"", name, shown(value));
  }

  std::string svg_;
};

}  // namespace

// Both axes are logarithmic, so that perfect scaling is a diagonal for any number of cores.
std::string as_svg(const ScalingChart& chart) {
  double most = 2;
  double least = 1;
  for (const auto& [threads, speedup] : chart.points) {
    most = std::max({most, threads, speedup});
    least = std::min(least, speedup);
  }
  const auto x = [&](double threads) { return 45 + 230 * std::log(threads) / std::log(most); };
  const auto y = [&](double speedup) { return 190 - 145 * std::log(speedup / least) / std::log(most / least); };
  Canvas canvas(310, 235, chart.title);
  canvas.label(160, 18, "middle", chart.title);
  canvas.label(160, 226, "middle", "threads");
  for (detail::u64 tick = 1; static_cast<double>(tick) <= most; tick *= 2) {
    const double height = y(static_cast<double>(tick));
    canvas.line(x(1), height, x(most), height, kGridInk);
    canvas.label(x(1) - 8, height + 4, "end", shown(tick) + "x");
  }
  canvas.line(x(1), y(1), x(most), y(most), "#8b96a5", R"(stroke-dasharray="4 4")");
  for (size_t i = 0; i < chart.points.size(); ++i) {
    const auto [threads, speedup] = chart.points[i];
    const auto [before, speedup_before] = chart.points[i == 0 ? 0 : i - 1];
    canvas.line(x(before), y(speedup_before), x(threads), y(speedup), kInk, R"(stroke-width="2")");
    canvas.dot(x(threads), y(speedup));
    const bool last = i + 1 == chart.points.size();
    if (last || x(chart.points[i + 1].first) - x(threads) > 20)
      canvas.label(x(threads), 209, "middle", shown(static_cast<detail::u64>(threads)));
    if (last) canvas.label(x(threads) + 6, y(speedup) + 15, "start", shown(speedup));
  }
  return canvas.finish();
}

std::string as_svg(const RatioChart& chart) {
  double most = 2;
  double least = 1;
  for (const auto& [name, ratio] : chart.bars) {
    most = std::max(most, ratio);
    least = std::min(least, ratio);
  }
  const auto x = [&](double ratio) { return 440 + 440 * std::log(ratio / least) / std::log(most / least); };
  const double height = 24 * static_cast<double>(chart.bars.size()) + 10;
  Canvas canvas(940, height, chart.title);
  canvas.line(x(1), 0, x(1), height, "#8b96a5");
  double y = 17;
  for (const auto& [name, ratio] : chart.bars) {
    canvas.label(430, y + 4, "end", name);
    canvas.line(x(1), y, x(ratio), y, ratio < 1 ? kLossInk : kInk, R"(stroke-width="16")");
    canvas.label(x(std::max(ratio, 1.0)) + 6, y + 4, "start", shown(ratio) + "x");
    y += 24;
  }
  return canvas.finish();
}

}  // namespace sievekit::cli
