#include "prime_files/manifest.hpp"

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/number.hpp"
#include "io/file.hpp"
#include "io/output/safe_file.hpp"
#include "io/words.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

constexpr const char* kManifestVersion = "sievekit manifest 1";

// The longest pattern takes under 2 KiB.
constexpr size_t kMaxManifestBytes = 16 * kKiB;

// Numbers that can pass 2^53 are strings, which no reader of JSON rounds.
nlohmann::json json_of(const Manifest& manifest) {
  const auto place = [](Manifest::Place own) {
    return nlohmann::json{{"index", own.index}, {"of", own.count}};
  };
  nlohmann::json json{{"format", kManifestVersion},
                      {"job",
                       {{"start", to_string(manifest.whole.first)},
                        {"stop", to_string(manifest.whole.last)},
                        {"selection", manifest.pattern},
                        {"format", manifest.format}}},
                      {"shard", place(manifest.shard)},
                      {"file", place(manifest.file)},
                      {"start", to_string(manifest.range.first)},
                      {"stop", to_string(manifest.range.last)},
                      {"count", std::to_string(manifest.count)}};
  json["checksum"] = formatted("{:016x}", checksum(json.dump()));
  return json;
}

Manifest manifest_in(const nlohmann::json& json) {
  const auto text = [](const nlohmann::json& object, const char* key) {
    return object.at(key).get<std::string>();
  };
  const auto range = [&](const nlohmann::json& object) {
    return WideRange{parse_wide_number(text(object, "start")), parse_wide_number(text(object, "stop"))};
  };
  const auto place = [](const nlohmann::json& object) {
    return Manifest::Place{object.at("index").get<u64>(), object.at("of").get<u64>()};
  };
  const nlohmann::json& job = json.at("job");
  return {.whole = range(job),
          .pattern = text(job, "selection"),
          .format = text(job, "format"),
          .shard = place(json.at("shard")),
          .file = place(json.at("file")),
          .range = range(json),
          .count = parse_number(text(json, "count"))};
}

// Nothing if there is no such file. Whatever else has the name counts as an empty one.
std::optional<std::string> manifest_text(const std::string& path) {
  const std::optional<FileStatus> status = platform::status_of_path(path);
  if (!status) return std::nullopt;
  return status->is_regular() ? File(path, OpenMode::read).read_at(0, kMaxManifestBytes) : "";
}

}  // namespace

std::string Manifest::place_in_words() const {
  if (file.count == 1) return formatted("part {} of {}", shard.index, shard.count);
  if (shard.count == 1) return formatted("part {} of {}", file.index, file.count);
  return formatted("file {} of {} in part {} of {}", file.index, file.count, shard.index, shard.count);
}

void write_manifest(const std::string& part_path, const Manifest& manifest) {
  const std::string path = manifest_path(part_path);
  const std::string text = json_of(manifest).dump() + "\n";
  if (manifest_text(path) == text) return;  // resuming a finished part writes nothing
  platform::remove_file(path);
  const File file(path, OpenMode::create_own);
  platform::copy_permissions(part_path, file.descriptor(), true);
  file.write_at(0, text);
  file.sync();
  if (!platform::sync_folder(folder_of(path))) fail_system("sync", folder_of(path));
}

std::optional<Manifest> read_manifest(const std::string& part_path) {
  const std::optional<std::string> text = manifest_text(manifest_path(part_path));
  if (!text) return std::nullopt;
  try {
    const nlohmann::json json = nlohmann::json::parse(*text);
    const Manifest manifest = manifest_in(json);
    if (json_of(manifest) == json) return manifest;
  } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): refused below
  } catch (const Error&) {                      // NOLINT(bugprone-empty-catch): a number that is none
  }
  fail(ErrorKind::bad_data, "it is damaged, or of a later version");
}

}  // namespace sievekit::detail::inline prime_files_layer
