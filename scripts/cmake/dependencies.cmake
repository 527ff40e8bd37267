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
sievekit_find_header(SIEVEKIT_JSON_INCLUDE nlohmann/json.hpp nlohmann-json3-dev)
if(SIEVEKIT_CLI)
  sievekit_find_header(SIEVEKIT_CLI11_INCLUDE CLI/CLI.hpp libcli11-dev)
endif()

# A library that is linked. Its header's folder joins the list GROUP_INCLUDES, and its file GROUP_LIBRARIES.
macro(sievekit_find_library group library header package)
  find_path(SIEVEKIT_${library}_INCLUDE ${header})
  find_library(SIEVEKIT_${library}_LIBRARY ${library})
  if(SIEVEKIT_${library}_INCLUDE AND SIEVEKIT_${library}_LIBRARY)
    list(APPEND ${group}_INCLUDES ${SIEVEKIT_${library}_INCLUDE})
    list(APPEND ${group}_LIBRARIES ${SIEVEKIT_${library}_LIBRARY})
  else()
    list(APPEND missing ${package})
  endif()
endmacro()
if(SIEVEKIT_WITH_COMPRESSION)
  sievekit_find_library(SIEVEKIT_CODEC minizip minizip/unzip.h libminizip-dev)
  sievekit_find_library(SIEVEKIT_CODEC z zlib.h zlib1g-dev)
  sievekit_find_library(SIEVEKIT_CODEC zstd zstd.h libzstd-dev)
  sievekit_find_library(SIEVEKIT_CODEC lzma lzma.h liblzma-dev)
  sievekit_find_library(SIEVEKIT_CODEC bz2 bzlib.h libbz2-dev)
endif()

# iconv is part of most C libraries. It has its own on macOS, and in a prefix such as conda's, whose header comes first.
find_library(SIEVEKIT_ICONV_LIBRARY iconv)
if(SIEVEKIT_ICONV_LIBRARY)
  set(SIEVEKIT_ICONV ${SIEVEKIT_ICONV_LIBRARY})
endif()

# Optional, and opened at run time.
find_path(SIEVEKIT_HWLOC_INCLUDE hwloc.h)

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "sievekit needs libraries that were not found. On Debian or Ubuntu:\n"
                      "  apt-get install ${missing}\n"
                      "Elsewhere, install their equivalents, or name their prefix in CMAKE_PREFIX_PATH.")
endif()

# What a C program must add to link the static library.
set(SIEVEKIT_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER SIEVEKIT_CXX_RUNTIME INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
