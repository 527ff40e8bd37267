// The output of a job in chunks. It is opened only at the end, so that a kill before then leaves nothing of it.
#pragma once

#include "io/output/sink.hpp"

namespace sievekit::detail::inline chunks_layer {

// The output to open at the end. If the job was killed while it wrote, it goes on from there.
Output late_output(Output output);

// Refuses a journal that has one of the names that the output needs.
void check_apart(const Output& output, const std::string& journal_path);

// That, and opens the output to see whether it can. A FIFO is left alone, since its reader would take that for
// the end.
void try_late_output(const Output& output, const Layout& layout, const std::string& journal_path);

}  // namespace sievekit::detail::inline chunks_layer
