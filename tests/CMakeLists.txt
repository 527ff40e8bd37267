enable_language(C)
if(CMAKE_CROSSCOMPILING) # Debian has GoogleTest's source, but its library only for the host
  set(source /usr/src/googletest/googletest)
  add_library(gtest STATIC ${source}/src/gtest-all.cc)
  add_library(GTest::gtest ALIAS gtest)
  target_include_directories(gtest PRIVATE ${source})
  target_compile_options(gtest PRIVATE -O0)
else()
  find_package(GTest REQUIRED)
endif()

# Test code is built with -O1, in a third of the time of -O3.
function(sievekit_test_code target)
  sievekit_configure(${target})
  target_compile_options(${target} PRIVATE -O1)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

add_library(sievekit_test_support OBJECT support/main.cpp support/oracle.cpp support/support.cpp)
sievekit_test_code(sievekit_test_support)
target_link_libraries(sievekit_test_support PUBLIC sievekit_base GTest::gtest)

# A program for each layer. Suites named Slow sieve with every 32-bit prime, and are a test of their own.
foreach(layer base parallel formats sieve primes tables games library)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_executable(${layer}_test ${sources})
  sievekit_test_code(${layer}_test)
  sievekit_cold_code(${layer}_test)
  target_link_libraries(${layer}_test PRIVATE sievekit_test_support)
  if(layer STREQUAL parallel) # alone, so that it is quick to build with ThreadSanitizer
    target_link_libraries(parallel_test PRIVATE sievekit_parallel sievekit_base sievekit_kernels Threads::Threads)
  else()
    target_link_libraries(${layer}_test PRIVATE sievekit_engine)
  endif()
  add_test(NAME ${layer} COMMAND ${layer}_test --gtest_brief=1 --gtest_filter=-Slow.*)
endforeach()
foreach(layer sieve tables)
  add_test(NAME slow_${layer} COMMAND ${layer}_test --gtest_brief=1 --gtest_filter=Slow.*)
endforeach()
set_tests_properties(sieve slow_sieve PROPERTIES COST 100) # started first, so that the cores finish together
target_compile_definitions(formats_test PRIVATE SIEVEKIT_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(library_test PRIVATE ${SIEVEKIT_TBB})
target_include_directories(library_test SYSTEM PRIVATE ${SIEVEKIT_BOOST_INCLUDE})
target_compile_definitions(library_test PRIVATE $<$<BOOL:${SIEVEKIT_PLAIN_THREADS}>:SIEVEKIT_PLAIN_THREADS>)

# The kernels' tests need no other layer, which makes them quick to build for another CPU.
add_executable(kernels_test kernels/kernels_test.cpp support/oracle.cpp)
sievekit_test_code(kernels_test)
target_include_directories(kernels_test PRIVATE $<TARGET_PROPERTY:sievekit_base,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(kernels_test PRIVATE sievekit_kernels GTest::gtest)
add_test(NAME kernels COMMAND kernels_test --gtest_brief=1)

# The examples of the docs, against the public target alone.
include(${PROJECT_SOURCE_DIR}/scripts/cmake/examples.cmake)
sievekit_examples(${PROJECT_SOURCE_DIR}/docs/cpp.md cpp examples.cpp "")
sievekit_examples(${PROJECT_SOURCE_DIR}/docs/c.md c examples.c
                  "#include <sievekit/sievekit.h>\n#include <stdlib.h>\n#include <string.h>\n")
foreach(language c cpp)
  add_executable(${language}_examples ${CMAKE_CURRENT_BINARY_DIR}/examples.${language})
  sievekit_test_code(${language}_examples)
  sievekit_cold_code(${language}_examples)
  set_target_properties(${language}_examples PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
  target_link_libraries(${language}_examples PRIVATE sievekit::sievekit)
  add_test(NAME ${language}_examples COMMAND ${language}_examples)
endforeach()

if(SIEVEKIT_CLI)
  add_subdirectory(frontends)
endif()

if(SIEVEKIT_CLI AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp)
  add_executable(fuzzer EXCLUDE_FROM_ALL ${sources} ${PROJECT_SOURCE_DIR}/engine/frontends/mpi/chunks.cpp)
  sievekit_test_code(fuzzer)
  target_include_directories(fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/engine/frontends)
  target_link_libraries(fuzzer PRIVATE sievekit_cli -fsanitize=fuzzer)
endif()
