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
  const char* key;    // null if it is only for people
  std::string title;  // empty if it is only for programs
  std::vector<Field> columns;
  std::vector<std::vector<Value>> rows{};
  std::vector<std::string> legend{};
};

struct LineChart {
  struct Line {
    std::string name;
    std::vector<std::pair<double, double>> points;  // by ascending x
    bool is_dashed = false;
    size_t colour = 0;
  };

  std::string title;  // it stands alone, since a chart may be pasted into an article
  const char* x_axis;
  const char* y_axis;
  std::vector<Line> lines{};
  bool has_ideal = false;  // the line through the first point on which y grows as x does
  bool is_linear = false;  // both axes start from 0; otherwise both are logarithmic
};

// The bars start from 0.
struct BarChart {
  struct Bar {
    std::string name;
    double value;
    double margin;  // as a share of the value
    size_t colour = 0;
  };

  std::string title;
  const char* unit;
  std::vector<Bar> bars{};
  double least_scale = 0;  // for charts that are to be compared
};

struct Gallery {
  std::string title;
  std::vector<BarChart> bar_charts{};
  std::vector<LineChart> line_charts{};  // only a page shows these
};

// One of the few numbers that a page shows large.
struct Figure {
  std::string name;
  std::string value;
  std::string detail;
};

struct Document {
  std::string title;
  std::vector<std::string> summary{};        // the answer, which comes first
  std::vector<std::string> harness_lines{};  // the same for a program that reads text
  std::vector<Figure> figures{};
  std::vector<Fact> facts{};
  std::vector<std::variant<Table, Gallery>> parts{};
  std::vector<std::string> notes{};

  // A table without rows, or a gallery without charts, is left out.
  void add(Table table);
  void add(Gallery gallery);

  // Those that JSON and CSV have.
  [[nodiscard]] std::vector<const Table*> data_tables() const;
};

// For people: three digits or more, with the style's unit.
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
std::string as_svg(const BarChart& chart);

}  // namespace sievekit::cli
