// Resuming a file that is finished. The job runs again, and its rows are compared with the file's in place of
// being written. So a job script can simply be run twice, and another job's file is never taken for its own.
//
// It is the contents that must agree. So the file may be of either edition, and from any compression library.
#pragma once

#include "io/output/sink.hpp"

namespace sievekit::detail::inline io_layer {

std::unique_ptr<Sink> open_finished_file(const std::string& path, const Layout& layout);

}  // namespace sievekit::detail::inline io_layer
