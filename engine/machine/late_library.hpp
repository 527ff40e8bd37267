// A shared library that is opened when it is first needed. Linking it would slow the start of every process,
// and make it a requirement for users who never need it.
#pragma once

#include <dlfcn.h>

#include "machine/platform.hpp"

namespace sievekit::detail {

// Null if the system lacks it.
inline void* open_library(std::string_view name, int version) {
  return dlopen(platform::library_file(name, version).c_str(), RTLD_LAZY | RTLD_LOCAL);
}

}  // namespace sievekit::detail

// A function of such a library, with the type that its header declares.
#define SIEVEKIT_FROM(library, function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))
