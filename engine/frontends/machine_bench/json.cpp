// Documents as JSON, and saved runs read back.
#include <fcntl.h>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "cli/report.hpp"
#include "io/file.hpp"
#include "io/text/text_input.hpp"
#include "machine_bench/document.hpp"
#include "machine_bench/saved.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr u64 kMaxSavedBytes = 16 * kMiB;
constexpr size_t kMaxSavedRows = 10'000;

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

// As text, so that a shell's UTF-16 or a byte-order mark does no harm.
std::string whole_text(const std::string& path) {
  const File file(path, O_RDONLY);
  TextInput input(file.descriptor(), path);
  std::string text;
  for (; input.peek() != TextInput::kEnd; input.skip()) {
    text += static_cast<char>(input.peek());
    if (text.size() > kMaxSavedBytes)
      fail(ErrorKind::bad_data, "{} is too large to be a run of 'bench --json'", path);
  }
  return text;
}

class SavedReader {
 public:
  explicit SavedReader(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] SavedRun read() const {
    const auto run = Json::parse(whole_text(path_), nullptr, false);
    if (run.is_discarded()) refuse("it is not JSON, or is cut short");
    if (text(run, "format") != kSavedFormat) refuse(formatted("its format is {}", quote(text(run, "format"))));
    SavedRun saved{formatted("{}, {}, {}, sievekit {}", text(run, "cpu"), text(run, "isa"),
                             text(run, "compiler"), text(run, "version")),
                   count(run, "workloads_version"),
                   member(run, "noisy", &Json::is_boolean).get<bool>(),
                   count(run, "rounds"),
                   {}};
    if (run.contains("pinning") && text(run, "pinning") != "none")
      saved.machine += ", pinned to " + text(run, "pinning");
    for (const char* table : {"scaling", "classic"}) {
      if (!run.contains(table)) continue;
      for (const Json& row : member(run, table, &Json::is_array)) {
        saved.rows.push_back(
            {{text(row, "workload"), text(row, "job"), text(row, "algorithm"), count(row, "threads")},
             measure(row, "seconds"),
             measure(row, "spread"),
             table == std::string_view("scaling") ? measure(row, "millions_a_second") : 0});
      }
    }
    if (saved.rows.empty() || saved.rows.size() > kMaxSavedRows)
      refuse(formatted("it has {} results", saved.rows.size()));
    return saved;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    fail(ErrorKind::bad_data, "{} is not a run of 'bench --json' that this version reads: {}", path_, cause);
  }

  [[nodiscard]] const Json& member(const Json& object, const char* key,
                                   bool (Json::*fits)() const noexcept) const {
    if (!object.contains(key) || !(object[key].*fits)())
      refuse(formatted("{} is missing, or of the wrong type", quote(key)));
    return object[key];
  }
  [[nodiscard]] std::string text(const Json& object, const char* key) const {
    return member(object, key, &Json::is_string).get<std::string>();
  }
  [[nodiscard]] u64 count(const Json& object, const char* key) const {
    return member(object, key, &Json::is_number_unsigned).get<u64>();
  }
  [[nodiscard]] double measure(const Json& object, const char* key) const {
    const auto value = member(object, key, &Json::is_number).get<double>();
    if (value < 1e-9 || value > 1e9) refuse(formatted("{} is out of range", quote(key)));
    return value;
  }

  std::string path_;
};

}  // namespace

std::string as_json(const Document& document) {
  Json json;
  for (const auto& [field, value] : document.facts) json[field.key] = json_of(value);
  for (const Table& table : document.tables) {
    for (const auto& row : table.rows) {
      auto& object = json[table.key].emplace_back();
      for (size_t i = 0; i < row.size(); ++i) object[table.columns[i].key] = json_of(row[i]);
    }
  }
  json["summary"] = document.summary;
  json["notes"] = document.notes;
  return json_text(json);
}

SavedRun read_saved_run(const std::string& path) { return SavedReader(path).read(); }

}  // namespace sievekit::cli
