#include "machine_bench/publisher.hpp"

#include "base/errors.hpp"
#include "console/console.hpp"

namespace sievekit::cli {

using namespace detail;

Publisher::Publisher(const Call& call) : call_(call) {
  const std::optional<std::string> path = call.text("--report");
  if (path && path == call.text("--output")) reject("--report and --output must be different files");
  if (path && (path->empty() || path == "-")) reject("--report needs a file's name");
  report_.emplace(call, Results::one, Formats{Format::csv});
  if (path) page_.emplace(Output{.path = *path, .format = "text", .force = call.has("--force")}, Results::one);
}

void Publisher::publish(const Document& document) {
  Report& report = *report_;  // NOLINT(bugprone-unchecked-optional-access): the constructor has opened it
  report.line(report.is_json()                 ? as_json(document)
              : report.format() == Format::csv ? as_csv(document)
                                               : as_text(document));
  report.finish();
  const bool has_file = call_.text("--output").value_or("-") != "-";
  if (has_file && !call_.has("--quiet") && !document.summary.empty()) tell(as_summary(document));
  if (!page_) return;
  page_->line(as_page(document));
  page_->finish();
}

}  // namespace sievekit::cli
