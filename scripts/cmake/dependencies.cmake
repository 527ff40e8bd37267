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
# CMake can find one that the compiler cannot use, such as the system's from inside a conda environment. So each is
# tried, and one that fails counts as missing.
include(CheckCXXSymbolExists)
include(CMakePushCheckState)
macro(sievekit_find_library group library header function package)
  find_path(SIEVEKIT_${library}_INCLUDE ${header})
  find_library(SIEVEKIT_${library}_LIBRARY ${library})
  if(SIEVEKIT_${library}_INCLUDE AND SIEVEKIT_${library}_LIBRARY)
    cmake_push_check_state(RESET)
    set(CMAKE_REQUIRED_QUIET ON)
    set(CMAKE_REQUIRED_INCLUDES ${SIEVEKIT_${library}_INCLUDE})
    set(CMAKE_REQUIRED_LIBRARIES ${SIEVEKIT_${library}_LIBRARY} ${${group}_LIBRARIES})
    check_cxx_symbol_exists(${function} ${header} SIEVEKIT_${library}_WORKS)
    cmake_pop_check_state()
  endif()
  if(SIEVEKIT_${library}_WORKS)
    list(APPEND ${group}_INCLUDES ${SIEVEKIT_${library}_INCLUDE})
    list(PREPEND ${group}_LIBRARIES ${SIEVEKIT_${library}_LIBRARY})
  else()
    list(APPEND missing ${package})
    foreach(finding INCLUDE LIBRARY WORKS) # the next run looks again
      unset(SIEVEKIT_${library}_${finding} CACHE)
    endforeach()
  endif()
endmacro()
if(SIEVEKIT_WITH_COMPRESSION)
  sievekit_find_library(SIEVEKIT_CODEC z zlib.h inflate zlib1g-dev)
  sievekit_find_library(SIEVEKIT_CODEC deflate libdeflate.h libdeflate_gzip_compress libdeflate-dev)
  sievekit_find_library(SIEVEKIT_CODEC zstd zstd.h ZSTD_decompressStream libzstd-dev)
  sievekit_find_library(SIEVEKIT_CODEC lzma lzma.h lzma_code liblzma-dev)
  sievekit_find_library(SIEVEKIT_CODEC bz2 bzlib.h BZ2_bzDecompress libbz2-dev)
  sievekit_find_library(SIEVEKIT_CODEC minizip minizip/unzip.h unzOpen2_64 libminizip-dev)
  sievekit_find_library(SIEVEKIT_CODEC png png.h png_image_write_to_memory libpng-dev)
endif()
if(SIEVEKIT_WITH_HWLOC)
  sievekit_find_library(SIEVEKIT_TOPOLOGY hwloc hwloc.h hwloc_topology_load libhwloc-dev)
endif()

set(SIEVEKIT_LINKED ${SIEVEKIT_CODEC_LIBRARIES} ${SIEVEKIT_TOPOLOGY_LIBRARIES})

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "sievekit needs libraries that were not found, or that this compiler cannot use. On Debian or Ubuntu:\n"
                      "  apt-get install ${missing}\n"
                      "Elsewhere, install their equivalents, or name their prefix in CMAKE_PREFIX_PATH.\n"
                      "-DSIEVEKIT_WITH_COMPRESSION=OFF builds without the codecs, and -DSIEVEKIT_WITH_HWLOC=OFF without hwloc.")
endif()

# What a C program must add to link the static library.
set(SIEVEKIT_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER SIEVEKIT_CXX_RUNTIME INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
