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

  const char* key;    // in JSON and CSV
  const char* title;  // for people; null if they are not shown it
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

// Speed-up by threads, against the diagonal.
struct ScalingChart {
  std::string title;
  std::vector<std::pair<double, double>> points;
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
  std::vector<ScalingChart> scaling{};
  RatioChart ratios{};
};

// For people: three or four digits, with the style's unit.
std::string shown(const Value& value, Field::Style style = Field::plain);

// For markup: an element's text, or an attribute's in double quotes.
std::string escaped(std::string_view text);

// Each without its last line's end.
std::string as_text(const Document& document);
std::string as_csv(const Document& document);
std::string as_json(const Document& document);
std::string as_page(const Document& document);

std::string as_svg(const ScalingChart& chart);
std::string as_svg(const RatioChart& chart);

}  // namespace sievekit::cli
