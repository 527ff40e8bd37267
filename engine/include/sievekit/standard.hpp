// Every C++ header of the library comes through here before it uses the language.
#pragma once

#if __cplusplus < 202002L
#error "sievekit's C++ headers need C++20: compile with -std=c++20, or use the C header sievekit/sievekit.h"
#include "sievekit needs C++20"  // a missing file ends the compilation, so no other errors follow
#endif
