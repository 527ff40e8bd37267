// What `bench` has to say, apart from how it is shown. Text in it may come from the machine or from a file, so
// each renderer escapes all of it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::cli {

using Value = std::variant<std::monostate, std::string, bool, detail::u64, double, std::vector<double>>;

struct Field {
  enum Style { plain, percent, bytes };

  std::string key;    // in JSON and CSV
  std::string title;  // for people; empty if they are not shown it
  Style style = plain;
};

struct Fact {
  Field field;
  Value value;
};

struct Table {
  const char* key;
  std::string title;
  std::vector<Field> columns;
  std::vector<std::vector<Value>> rows{};
  std::vector<std::string> legend{};
};

// Both axes are logarithmic.
struct LineChart {
  struct Line {
    std::string name;
    std::vector<std::pair<double, double>> points;  // by ascending x
    bool is_dashed = false;
    size_t colour = 0;
  };

  std::string title;
  const char* x_axis;
  const char* y_axis;
  std::vector<Line> lines{};
  bool has_ideal = false;  // the line through the first point on which y grows as x does
};

struct Gallery {
  std::string title;
  std::string caption;
  std::vector<LineChart> charts{};
};

// Ratios, on a logarithmic scale about 1.
struct RatioChart {
  std::string title;
  std::vector<std::pair<std::string, double>> bars;
};

struct Document {
  std::string title;
  std::vector<Fact> facts{};
  std::vector<Table> tables{};
  std::vector<std::string> notes{};
  std::vector<Gallery> galleries{};
  RatioChart ratios{};
  std::vector<std::string> summary{};  // the answer, which comes first
};

// For people: three or four digits, with the style's unit.
std::string shown(const Value& value, Field::Style style = Field::plain);

// For markup: an element's text, or an attribute's in double quotes.
std::string escaped(std::string_view text);

// A round number as 20, 0.5 or 1e9.
std::string brief(double number);

// Each without its last line's end.
std::string as_summary(const Document& document);
std::string as_text(const Document& document);
std::string as_csv(const Document& document);
std::string as_json(const Document& document);
std::string as_page(const Document& document);

std::string as_svg(const LineChart& chart);
std::string as_svg(const RatioChart& chart);

}  // namespace sievekit::cli
