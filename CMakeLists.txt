cmake_minimum_required(VERSION 3.21)
project(
  sievekit
  VERSION 2.0.0
  DESCRIPTION "A parallel sieve engine for primes, arithmetic functions and impartial games"
  LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(SIEVEKIT_CLI "Build the command line" ${PROJECT_IS_TOP_LEVEL})
option(SIEVEKIT_MPI "With it, build sievekit-mpi where MPI is found" ON)
option(SIEVEKIT_WITH_COMPRESSION "Read and write compressed files" ON)
option(SIEVEKIT_WITH_HWLOC "Learn the caches and NUMA nodes from hwloc" ON)
option(SIEVEKIT_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SIEVEKIT_PYTHON "Build the Python extension, as pip does" OFF)
option(SIEVEKIT_TESTS "Build the tests" OFF)
option(SIEVEKIT_ASSERTIONS "Check assertions whatever the build type" ${SIEVEKIT_TESTS})
option(SIEVEKIT_BENCHMARKS "Build the Google Benchmark suites" OFF)
option(SIEVEKIT_WERROR "Treat compiler warnings as errors" OFF)
option(SIEVEKIT_UNITY "Compile each layer's files together" ON)
option(SIEVEKIT_PLAIN_THREADS "For tests: std::thread in place of oneTBB" OFF)
set(SIEVEKIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/layers.cmake)

add_subdirectory(kernels)
add_subdirectory(engine)
if(SIEVEKIT_INSTALL)
  include(scripts/cmake/install.cmake)
endif()
if(SIEVEKIT_CLI)
  add_subdirectory(bench/projection EXCLUDE_FROM_ALL)
endif()
if(SIEVEKIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SIEVEKIT_BENCHMARKS AND SIEVEKIT_CLI)
  add_subdirectory(bench)
endif()
