// A file that is either whole or absent. It grows as NAME.partial, and is renamed once it is synced.
// NAME.journal locks out other writers and records each chunk's checksum, so that a resumed job keeps just
// those bytes that still prove right, whatever a crash did to the rest.
#pragma once

#include "io/output/sink.hpp"

namespace sievekit::detail::inline io_layer {

std::unique_ptr<Sink> open_safe_file(const Output& output, const Layout& layout);

// Where a file of primes has its manifest: .NAME.manifest, which a wildcard such as part-* does not match.
// Replacing the file removes it.
std::string manifest_path(const std::string& path);

// Refuses a path that is taken, unless the output has `force`.
void check_may_create(const Output& output, const std::string& path);

}  // namespace sievekit::detail::inline io_layer
