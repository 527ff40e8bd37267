// The page's charts, as SVG.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/formatted.hpp"
#include "machine_bench/document.hpp"

namespace sievekit::cli {

using detail::formatted;

namespace {

// Okabe and Ito's colours, which the colour-blind can tell apart.
constexpr std::array kInks{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
constexpr const char* kGridInk = "#dfe4ea";
constexpr const char* kIdealInk = "#8b96a5";
constexpr const char* kDashes = R"(stroke-width="2" stroke-dasharray="5 3")";

// A logarithmic scale from one place on the canvas to another.
struct Axis {
  double from;
  double to;
  double least = HUGE_VAL;
  double most = 0;

  void include(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  double operator()(double value) const {
    return from + (to - from) * std::log(value / least) / std::log(most / least);
  }

  // Widens the scale to whole powers of 2, or of 10 if that would make too many, and returns those.
  std::vector<double> ticks() {
    const double base = most / least > 300 || most > 4096 ? 10 : 2;
    const auto low = static_cast<int>(std::floor(std::log(least) / std::log(base) + 1e-9));
    const int high = std::max(static_cast<int>(std::ceil(std::log(most) / std::log(base) - 1e-9)), low + 1);
    std::vector<double> all;
    for (int power = low; power <= high; ++power) all.push_back(std::pow(base, power));
    least = all.front();
    most = all.back();
    return all;
  }
};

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
  void dot(double x, double y, const char* ink) {
    svg_ += formatted("<circle r=\"3\"{}{} fill=\"{}\"/>\n", number("cx", x), number("cy", y), ink);
  }
  void label(double x, double y, const std::string& anchor, std::string_view text, const char* more = "") {
    svg_ += formatted("<text{}{} text-anchor=\"{}\" {}>{}</text>\n", number("x", x), number("y", y), anchor,
                      more, escaped(text));
  }

  [[nodiscard]] std::string finish() const { return svg_ + "</svg>\n"; }

 private:
  static std::string number(const std::string& name, double value) {
    return formatted(" {}=\"{:.1f}\"", name, value);
  }

  std::string svg_;
};

}  // namespace

std::string as_svg(const LineChart& chart) {
  Axis x{56, 300};
  Axis y{220, 34};
  for (const LineChart::Line& line : chart.lines) {
    for (const auto& [across, up] : line.points) {
      x.include(across);
      y.include(up);
    }
  }
  const auto [first_x, first_y] = chart.lines.front().points.front();
  const double last_x = x.most;
  if (chart.has_ideal) y.include(first_y * last_x / first_x);
  Canvas canvas(320, 272 + 17 * static_cast<double>(chart.lines.size() + (chart.has_ideal ? 1 : 0)),
                chart.title);
  canvas.label(178, 18, "middle", chart.title, R"(font-weight="bold")");
  for (const double tick : y.ticks()) {
    canvas.line(x.from, y(tick), x.to, y(tick), kGridInk);
    canvas.label(x.from - 6, y(tick) + 4, "end", brief(tick));
  }
  for (const double tick : x.ticks()) {
    canvas.line(x(tick), y.from, x(tick), y.to, kGridInk);
    canvas.label(x(tick), y.from + 16, "middle", brief(tick));
  }
  canvas.label(178, 254, "middle", formatted("{} (log scale)", chart.x_axis));
  canvas.label(-127, 12, "middle", formatted("{} (log scale)", chart.y_axis),
               R"svg(transform="rotate(-90)")svg");

  constexpr double kKeySpacing = 17;
  double key = 274;
  const auto add_key = [&](const std::string& name, const char* ink, const char* stroke) {
    canvas.line(20, key - 4, 48, key - 4, ink, stroke);
    canvas.label(56, key, "start", name);
    key += kKeySpacing;
  };
  if (chart.has_ideal)
    canvas.line(x(first_x), y(first_y), x(last_x), y(first_y * last_x / first_x), kIdealInk, kDashes);
  for (const auto& [name, points, is_dashed, colour] : chart.lines) {
    const char* const ink = kInks.at(colour % kInks.size());
    const char* const stroke = is_dashed ? kDashes : R"(stroke-width="2")";
    for (size_t i = 0; i < points.size(); ++i) {
      if (i != 0)
        canvas.line(x(points[i - 1].first), y(points[i - 1].second), x(points[i].first), y(points[i].second),
                    ink, stroke);
      canvas.dot(x(points[i].first), y(points[i].second), ink);
    }
    add_key(name, ink, stroke);
  }
  if (chart.has_ideal) add_key("ideal scaling", kIdealInk, kDashes);
  return canvas.finish();
}

std::string as_svg(const RatioChart& chart) {
  Axis x{20, 400, 1, 1};
  for (const auto& [name, ratio] : chart.bars) x.include(ratio);
  const double height = 36 * static_cast<double>(chart.bars.size()) + 6;
  Canvas canvas(460, height + 40, chart.title);
  for (const double tick : x.ticks()) {
    canvas.line(x(tick), 0, x(tick), height, tick == 1 ? kIdealInk : kGridInk);
    canvas.label(x(tick), height + 14, "middle", brief(tick));
  }
  canvas.label(210, height + 33, "middle", "times as fast (log scale)");
  double y = 24;
  for (const auto& [name, ratio] : chart.bars) {
    canvas.label(x.from + 3, y - 10, "start", name);
    canvas.line(x(1), y, x(ratio), y, kInks.at(ratio < 1 ? 1 : 0), R"(stroke-width="12")");
    canvas.label(x(std::max(ratio, 1.0)) + 6, y + 4, "start", shown(ratio));
    y += 36;
  }
  return canvas.finish();
}

}  // namespace sievekit::cli
