// A saved run of `bench`, drawn again, compared with itself, and shown in every form.
#include "fuzz/fuzz.hpp"
#include "machine_bench/modes.hpp"

namespace sievekit::fuzz {

void saved_runs(std::string_view input) {
  const std::string path = file_of("run.json", input);
  for (const cli::Document& document :
       {cli::compare_runs(std::array{path}), cli::compare_runs(std::array{path, path})}) {
    size_t rows = 0;
    for (const cli::Table* table : document.data_tables()) rows += table->rows.size();
    require(cli::as_text(document).find('\033') == std::string::npos);
    require(static_cast<size_t>(std::ranges::count(cli::as_csv(document), '\n')) == rows);
    require(cli::as_page(document).find("<x") == std::string::npos);
    require(cli::as_json(document).find('\n') == std::string::npos);
  }
}

}  // namespace sievekit::fuzz
