// A document as JSON.
#include "console/report.hpp"
#include "machine_bench/document.hpp"

namespace sievekit::cli {

namespace {

Json json_of(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else {
          return held;
        }
      },
      value);
}

}  // namespace

std::string as_json(const Document& document) {
  Json json;
  for (const auto& [field, value] : document.facts) json[field.key] = json_of(value);
  for (const Table* table : document.data_tables()) {
    for (const auto& row : table->rows) {
      auto& object = json[table->key].emplace_back();
      for (size_t i = 0; i < row.size(); ++i) object[table->columns[i].key] = json_of(row[i]);
    }
  }
  json["summary"] = document.summary;
  json["notes"] = document.notes;
  return json_text(json);
}

}  // namespace sievekit::cli
