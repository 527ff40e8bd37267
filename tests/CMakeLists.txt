enable_language(C)
if(CMAKE_CROSSCOMPILING) # Debian has GoogleTest's source, but its library only for the host
  set(source /usr/src/googletest/googletest)
  add_library(gtest STATIC ${source}/src/gtest-all.cc)
  add_library(GTest::gtest ALIAS gtest)
  target_include_directories(gtest PRIVATE ${source})
  target_include_directories(gtest SYSTEM PUBLIC ${source}/include)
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
target_link_libraries(sievekit_test_support PUBLIC sievekit_machine GTest::gtest)

# A program for each layer. Suites named Slow sieve with every 32-bit prime, and are a test of their own.
foreach(layer base machine parallel io chunks arithmetic sieve primes prime_files tables games library)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_executable(${layer}_test ${sources})
  sievekit_test_code(${layer}_test)
  sievekit_cold_code(${layer}_test)
  target_link_libraries(${layer}_test PRIVATE sievekit_test_support sievekit_engine)
  add_test(NAME ${layer} COMMAND ${layer}_test --gtest_brief=1 --gtest_filter=-Slow.*)
endforeach()
foreach(layer sieve tables)
  add_test(NAME slow_${layer} COMMAND ${layer}_test --gtest_brief=1 --gtest_filter=Slow.*)
endforeach()
set_tests_properties(sieve slow_sieve PROPERTIES COST 100) # started first, so that the cores finish together
target_compile_definitions(prime_files_test PRIVATE SIEVEKIT_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(library_test PRIVATE sievekit_c ${SIEVEKIT_TBB})
target_include_directories(library_test SYSTEM PRIVATE ${SIEVEKIT_BOOST_INCLUDE})
target_compile_definitions(library_test PRIVATE $<$<BOOL:${SIEVEKIT_PLAIN_THREADS}>:SIEVEKIT_PLAIN_THREADS>)

# The tests in which workers share memory, as one program that is quick to build with ThreadSanitizer.
add_executable(races_test EXCLUDE_FROM_ALL parallel/executor_test.cpp primes/built_plans_test.cpp tables/tables_test.cpp games/tables_test.cpp)
sievekit_test_code(races_test)
target_link_libraries(races_test PRIVATE sievekit_test_support sievekit_engine)

# The kernels' tests need no other layer, which makes them quick to build for another CPU.
file(GLOB sources CONFIGURE_DEPENDS kernels/*_test.cpp)
add_executable(kernels_test ${sources} kernels/main.cpp support/oracle.cpp)
sievekit_test_code(kernels_test)
sievekit_cold_code(kernels_test)
target_include_directories(kernels_test PRIVATE $<TARGET_PROPERTY:sievekit_base,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(kernels_test PRIVATE sievekit_kernels GTest::gtest)
find_path(SIEVEKIT_SIMDE_INCLUDE simde/x86/avx512.h)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND SIEVEKIT_SIMDE_INCLUDE AND NOT CMAKE_CROSSCOMPILING)
  target_sources(kernels_test PRIVATE kernels/emulated_avx512.cpp)
  set_source_files_properties(kernels/emulated_avx512.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
                                                                     "-march=x86-64-v3;-Wno-psabi")
  target_include_directories(kernels_test SYSTEM PRIVATE ${SIEVEKIT_SIMDE_INCLUDE})
  target_compile_definitions(kernels_test PRIVATE SIEVEKIT_EMULATED_AVX512)
endif()
set(kernel_tests *)
if(SIEVEKIT_SANITIZE) # directed rounding runs the same code again, which would triple the time
  set(kernel_tests -*_directed_*)
endif()
add_test(NAME kernels COMMAND kernels_test --gtest_brief=1 --gtest_filter=${kernel_tests})

# The examples of the docs, against the public target alone.
include(${PROJECT_SOURCE_DIR}/scripts/cmake/examples.cmake)
set(docs ${PROJECT_SOURCE_DIR}/docs)
sievekit_examples("${PROJECT_SOURCE_DIR}/README.md;${docs}/cpp.md;${docs}/from-primesieve.md" cpp examples.cpp "")
sievekit_examples("${docs}/c.md;${docs}/from-primesieve.md" c examples.c
                  "#include <sievekit/sievekit.h>\n#include <sievekit/wide.h>\n#include <stdlib.h>\n#include <string.h>\n")
foreach(language c cpp)
  add_executable(${language}_examples ${CMAKE_CURRENT_BINARY_DIR}/examples.${language})
  sievekit_test_code(${language}_examples)
  sievekit_cold_code(${language}_examples)
  set_target_properties(${language}_examples PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
  target_link_libraries(${language}_examples PRIVATE sievekit::sievekit)
  add_test(NAME ${language}_examples COMMAND ${language}_examples)
endforeach()
target_include_directories(cpp_examples SYSTEM PRIVATE ${SIEVEKIT_BOOST_INCLUDE})

# scripts/package tests the command line of another system.
if(SIEVEKIT_CLI AND NOT WIN32)
  add_subdirectory(frontends)

  add_executable(projection_test projection/projection_test.cpp)
  sievekit_test_code(projection_test)
  target_link_libraries(projection_test PRIVATE sievekit_test_support sievekit_projection)
  add_dependencies(projection_test sievekit_projected) # which frontends/test_scaling.py runs
  add_test(NAME projection COMMAND projection_test --gtest_brief=1)
endif()

if(SIEVEKIT_CLI AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp)
  add_executable(fuzzer EXCLUDE_FROM_ALL ${sources})
  sievekit_test_code(fuzzer)
  target_link_libraries(fuzzer PRIVATE sievekit_console sievekit_cli sievekit_machine_bench sievekit_engine -fsanitize=fuzzer)
endif()
