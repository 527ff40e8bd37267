// A run of `bench --json`, of any release, read back.

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "console/report.hpp"
#include "io/file.hpp"
#include "io/text/text_input.hpp"
#include "machine_bench/run.hpp"
#include "machine_bench/workloads.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr u64 kMaxSavedBytes = 16 * kMiB;
constexpr size_t kMaxSavedRows = 10'000;

// As text, so that a shell's UTF-16 or a byte-order mark does no harm.
std::string whole_text(const std::string& path) {
  const File file(path, OpenMode::read);
  TextInput input(file.descriptor(), path);
  std::string text;
  for (; input.peek() != TextInput::kEnd; input.skip()) {
    text += static_cast<char>(input.peek());
    if (text.size() > kMaxSavedBytes)
      fail(ErrorKind::bad_data, "{} is too large to be a run of 'bench --json'", path);
  }
  return text;
}

Value value_of_fact(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<u64>();
  return json.is_number() ? Value(json.get<double>()) : Value();
}

class SavedReader {
 public:
  explicit SavedReader(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] Run read() const {
    const auto saved = Json::parse(whole_text(path_), nullptr, false);
    if (saved.is_discarded()) refuse("it is not JSON, or is cut short");
    if (text(saved, "format") != kSavedFormat)
      refuse(formatted("its format is {}", quote(text(saved, "format"))));

    Run run{.workloads_version = count(saved, "workloads_version"), .size = measure(saved, "size")};
    if (run.workloads_version > kWorkloadsVersion)
      refuse(formatted("it has different workloads, of version {}", run.workloads_version));
    for (const Field& field : fact_fields()) {
      if (saved.contains(field.key)) run.facts.push_back({field, value_of_fact(saved[field.key])});
    }
    for (const Json& row : rows(saved, "scaling")) run.scaling.push_back(timing(row));
    for (const Json& row : rows(saved, "disk")) run.disk.push_back(timing(row));
    for (const Json& row : rows(saved, "classic")) run.classic.push_back(timing(row));
    for (const Json& row : rows(saved, "scores")) run.scores.push_back(score(row, count(saved, "rounds")));
    for (const Json& row : rows(saved, "shared_jobs")) run.shared.push_back(timing(row));
    for (const Json& row : rows(saved, "shared_scores")) run.shared_score = {threads(row), estimate(row)};
    for (const Json& row : rows(saved, "core_scores"))
      run.cores.push_back(
          {count(row, "core"), count(row, "cpu_number"), count(row, "l3_group"), estimate(row)});
    for (const Json& row : rows(saved, "timeline")) run.timeline.push_back(moment(row));
    for (const Json& note : rows(saved, "notes")) run.notes.push_back(shown(value_of_fact(note)));
    if (run.scaling.empty() && run.disk.empty()) refuse("it has no results");
    std::ranges::stable_sort(run.scores, {}, &Score::threads);
    return run;
  }

 private:
  // Before version 3 of the workloads, the threads always shared one job.
  [[nodiscard]] Timing timing(const Json& row) const {
    const bool is_shared = !row.contains("shared") || member(row, "shared", &Json::is_boolean).get<bool>();
    // The job had a whole number of items, so rounding gives back every figure to its last bit.
    const double product = 1e6 * measure(row, "millions_a_second") * measure(row, "seconds");
    const double items = std::max(1.0, std::round(product));
    Timing found{text(row, "workload"), text(row, "job"), text(row, "algorithm"),
                 threads(row),          is_shared,        items};
    for (const Json& sample : rows(row, "samples")) found.seconds.push_back(checked(sample, "samples"));
    for (const Json& sample : rows(row, "cpu_samples"))
      found.cpu_seconds.push_back(checked(sample, "cpu_samples", 0));
    for (const Json& sample : rows(row, "jobs_done")) found.jobs_done.push_back(checked(sample, "jobs_done"));
    if (found.seconds.empty()) refuse("'samples' is missing");
    return found;
  }

  // Those versions gave the spread of the rounds, from the slowest to the fastest.
  [[nodiscard]] Score score(const Json& row, u64 rounds_of_run) const {
    if (!row.contains("spread")) return {threads(row), estimate(row)};
    return {threads(row), {measure(row, "score"), measure(row, "spread") / 2, rounds_of_run}};
  }

  [[nodiscard]] Estimate estimate(const Json& row) const {
    const u64 rounds = count(row, "rounds");
    return {measure(row, "score"), rounds < kMinRounds ? 0 : measure(row, "margin"), rounds};
  }

  [[nodiscard]] Moment moment(const Json& row) const {
    const auto reading = [&](const char* key) {
      return row.contains(key) && !row[key].is_null() ? std::optional(checked(row[key], key, 0)) : std::nullopt;
    };
    return {threads(row),       measure(row, "seconds"), measure(row, "score"),     reading("mhz"),
            reading("celsius"), reading("watts"),        reading("throttle_events")};
  }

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

  // None if the key is missing.
  [[nodiscard]] std::span<const Json> rows(const Json& object, const char* key) const {
    if (!object.contains(key)) return {};
    const auto& all = member(object, key, &Json::is_array).get_ref<const Json::array_t&>();
    if (all.size() > kMaxSavedRows) refuse(formatted("{} has {} rows", quote(key), all.size()));
    return all;
  }

  [[nodiscard]] u64 threads(const Json& row) const {
    const u64 found = count(row, "threads");
    if (found == 0 || found > kMaxThreads) refuse("'threads' is out of range");
    return found;
  }

  // No real measure is outside these bounds, and within them no figure that is drawn can overflow.
  [[nodiscard]] double checked(const Json& number, const char* key, double least = 1e-9) const {
    const double value = number.is_number() ? number.get<double>() : -1;
    if (value < least || value > 1e9) refuse(formatted("{} is out of range", quote(key)));
    return value;
  }

  [[nodiscard]] double measure(const Json& object, const char* key) const {
    return checked(member(object, key, &Json::is_number), key);
  }

  std::string path_;
};

}  // namespace

Run read_saved_run(const std::string& path) { return SavedReader(path).read(); }

}  // namespace sievekit::cli
