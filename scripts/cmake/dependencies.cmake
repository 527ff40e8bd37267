# Finds what the chosen targets need, and names all that is missing at once.
find_package(Threads REQUIRED)
set(missing "")

if(NOT SIEVEKIT_PLAIN_THREADS)
  find_package(TBB 2021.5 QUIET)
  set(SIEVEKIT_TBB TBB::tbb)
  if(NOT TBB_FOUND)
    list(APPEND missing libtbb-dev)
  endif()
endif()

# Header-only, and used only inside the project.
macro(sievekit_find_header variable header package)
  find_path(${variable} ${header})
  if(NOT ${variable})
    list(APPEND missing ${package})
  endif()
endmacro()
sievekit_find_header(SIEVEKIT_BOOST_INCLUDE boost/dynamic_bitset.hpp libboost-dev)
sievekit_find_header(SIEVEKIT_FMT_INCLUDE fmt/core.h libfmt-dev)
sievekit_find_header(SIEVEKIT_XXHASH_INCLUDE xxhash.h libxxhash-dev)
if(SIEVEKIT_CLI)
  sievekit_find_header(SIEVEKIT_CLI11_INCLUDE CLI/CLI.hpp libcli11-dev)
  sievekit_find_header(SIEVEKIT_JSON_INCLUDE nlohmann/json.hpp nlohmann-json3-dev)
endif()

# iconv is part of most C libraries. It has its own on macOS, and in a prefix such as conda's, whose header comes first.
find_library(SIEVEKIT_ICONV_LIBRARY iconv)
if(SIEVEKIT_ICONV_LIBRARY)
  set(SIEVEKIT_ICONV ${SIEVEKIT_ICONV_LIBRARY})
endif()

# Optional, and opened at run time.
find_path(SIEVEKIT_HWLOC_INCLUDE hwloc.h)
find_path(SIEVEKIT_ARCHIVE_INCLUDE archive.h)
find_path(SIEVEKIT_ZLIB_INCLUDE zlib.h)
find_path(SIEVEKIT_ZSTD_INCLUDE zstd.h)

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "sievekit needs libraries that were not found. On Debian or Ubuntu:\n"
                      "  apt-get install ${missing}\n"
                      "Elsewhere, install their equivalents, or name their prefix in CMAKE_PREFIX_PATH.")
endif()

# What a C program must add to link the static library.
set(SIEVEKIT_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER SIEVEKIT_CXX_RUNTIME INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
