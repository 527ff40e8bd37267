// Where a document goes: to the output as text, JSON or CSV, and with --report to a page.
#pragma once

#include "console/report.hpp"
#include "machine_bench/document.hpp"

namespace sievekit::cli {

inline constexpr Flag kReportFlag{"--report", "FILE", "Also write an HTML page"};

class Publisher {
 public:
  // Opens both at once, so that a file in the way is refused before the work.
  explicit Publisher(const Call& call);

  void publish(const Document& document);

 private:
  const Call& call_;
  std::optional<Report> report_;
  std::optional<Report> page_;
};

}  // namespace sievekit::cli
