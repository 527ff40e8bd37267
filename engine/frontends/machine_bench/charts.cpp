// The page's charts, as SVG.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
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

// A page scales its charts to fill its width. At this one, a telephone can still show their text.
constexpr double kChartWidth = 440;
constexpr double kLineHeight = 16;
// So many letters fit that width even in a wide, bold font.
constexpr size_t kLettersInLine = 52;
// More dots than this would hide their line.
constexpr size_t kMaxDots = 30;

// A scale from one place on the canvas to another.
struct Axis {
  double from;
  double to;
  bool is_linear;
  double least = HUGE_VAL;
  double most = 0;

  void include(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  double operator()(double value) const {
    return from + (to - from) * (is_linear ? value / most : std::log(value / least) / std::log(most / least));
  }

  // Widens the scale to round numbers, and returns those.
  std::vector<double> ticks() { return is_linear ? linear_ticks() : logarithmic_ticks(); }

  // Up to six steps of 1, 2 or 5 times a power of ten.
  std::vector<double> linear_ticks() {
    constexpr double kMaxSteps = 6;
    const double least_step = std::max(most, 1e-9) / kMaxSteps;
    const double unit = std::pow(10, std::floor(std::log10(least_step)));
    const double step = unit * (least_step > 5 * unit ? 10 : least_step > 2 * unit ? 5 : 2);
    std::vector<double> all{0, step};
    while (all.back() < most) all.push_back(all.back() + step);
    most = all.back();
    return all;
  }

  // Powers of 2, or of 10 if that would make too many.
  std::vector<double> logarithmic_ticks() {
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
  explicit Canvas(std::string title) : title_(std::move(title)) {
    paragraph(4, title_, R"(font-weight="bold")");
  }

  // Takes a band of this height below all that is there, and returns its top.
  double take(double height) { return std::exchange(height_, height_ + height); }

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

  // Takes as many lines as the text needs.
  void paragraph(double x, std::string_view text, const char* more = "") {
    const std::string whole = detail::printable(text);
    for (std::string_view rest = whole; !rest.empty();) {
      const size_t space =
          rest.size() > kLettersInLine ? rest.rfind(' ', kLettersInLine) : std::string_view::npos;
      const std::string_view words =
          rest.substr(0, space == std::string_view::npos ? kLettersInLine : space + 1);
      label(x, take(kLineHeight) + 12, "start", words, more);
      rest.remove_prefix(words.size());
    }
  }

  [[nodiscard]] std::string finish() const {
    return formatted(
        R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" font-family="sans-serif" font-size="12" width="{0}" height="{1}" viewBox="0 0 {0} {1}"><title>{2}</title>{3}</svg>)",
        kChartWidth, height_ + 4, escaped(title_), svg_);
  }

 private:
  static std::string number(const std::string& name, double value) {
    return formatted(" {}=\"{:.1f}\"", name, value);
  }

  std::string title_;
  std::string svg_;
  double height_ = 0;
};

}  // namespace

std::string as_svg(const LineChart& chart) {
  Canvas canvas(chart.title);
  const double top = canvas.take(252);
  Axis x{62, kChartWidth - 20, chart.is_linear};
  Axis y{top + 204, top + 14, chart.is_linear};
  for (const LineChart::Line& line : chart.lines) {
    for (const auto& [across, up] : line.points) {
      x.include(across);
      y.include(up);
    }
  }
  const auto [first_x, first_y] = chart.lines.front().points.front();
  const double last_x = x.most;
  if (chart.has_ideal) y.include(first_y * last_x / first_x);

  for (const double tick : y.ticks()) {
    canvas.line(x.from, y(tick), x.to, y(tick), kGridInk);
    canvas.label(x.from - 6, y(tick) + 4, "end", brief(tick));
  }
  for (const double tick : x.ticks()) {
    canvas.line(x(tick), y.from, x(tick), y.to, kGridInk);
    canvas.label(x(tick), y.from + 16, "middle", brief(tick));
  }
  const std::string scale = chart.is_linear ? "" : " (log scale)";
  canvas.label((x.from + x.to) / 2, y.from + 34, "middle", chart.x_axis + scale);
  canvas.label(-(y.from + y.to) / 2, 12, "middle", chart.y_axis + scale, R"svg(transform="rotate(-90)")svg");

  const auto add_key = [&](const std::string& name, const char* ink, const char* stroke) {
    const double middle = canvas.take(0) + kLineHeight / 2;
    canvas.line(4, middle, 28, middle, ink, stroke);
    canvas.paragraph(34, name);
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
      if (points.size() <= kMaxDots) canvas.dot(x(points[i].first), y(points[i].second), ink);
    }
    add_key(name, ink, stroke);
  }
  if (chart.has_ideal) add_key("ideal scaling", kIdealInk, kDashes);
  return canvas.finish();
}

std::string as_svg(const BarChart& chart) {
  constexpr double kLeft = 4;
  constexpr double kLongest = kChartWidth - 70;  // which leaves room for the value
  double most = chart.least_scale;
  for (const BarChart::Bar& bar : chart.bars) most = std::max(most, bar.value * (1 + bar.margin));
  const auto x = [&](double value) { return kLeft + kLongest * std::max(value, 0.0) / most; };

  Canvas canvas(chart.title);
  canvas.paragraph(kLeft, chart.unit, R"(fill="#5b6675")");
  for (const auto& [name, value, margin, colour] : chart.bars) {
    canvas.take(4);
    canvas.paragraph(kLeft, name);
    const double y = canvas.take(kLineHeight) + kLineHeight / 2;
    canvas.line(x(0), y, x(value), y, kInks.at(colour % kInks.size()), R"(stroke-width="12")");
    canvas.line(x(value * (1 - margin)), y, x(value * (1 + margin)), y, "#000000");
    canvas.label(x(value * (1 + margin)) + 6, y + 4, "start", shown(value));
  }
  return canvas.finish();
}

}  // namespace sievekit::cli
