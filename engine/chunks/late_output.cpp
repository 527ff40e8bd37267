#include "chunks/late_output.hpp"

#include "base/errors.hpp"
#include "io/output/journal.hpp"
#include "machine/paths.hpp"

namespace sievekit::detail::inline chunks_layer {

Output late_output(Output output) {
  const bool is_file = !output.path.empty() && !is_written_in_place(output.path);
  // The first edition could not resume such an output.
  const bool is_begun =
      is_file && unfinished_job(output.path).value_or("").ends_with(journal_ending_of(Edition::second));
  output.resume = is_file && !output.force && (output.resume || is_begun);
  return output;
}

void check_apart(const Output& output, const std::string& journal_path) {
  if (output.path.empty() || journal_path.empty()) return;
  const auto canonical = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(native_path(path)));
  };
  for (const char* const ending : {"", ".journal", ".partial"}) {
    if (canonical(output.path + ending) == canonical(journal_path))
      reject("the output needs the name {}; choose another for the journal", journal_path);
  }
}

void try_late_output(const Output& output, const Layout& layout, const std::string& journal_path) {
  check_apart(output, journal_path);
  if (!is_written_in_place(output.path)) Sink::open(output, layout);
}

}  // namespace sievekit::detail::inline chunks_layer
