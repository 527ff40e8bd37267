find_package(GTest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(sievekit_test_support OBJECT ${support})
sievekit_configure(sievekit_test_support)
target_include_directories(sievekit_test_support PUBLIC .)
target_link_libraries(sievekit_test_support PUBLIC sievekit_engine GTest::gtest)

# A program for each layer. Suites named Slow sieve with every 32-bit prime, and are a test of their own.
foreach(layer kernels base parallel sieve primes tables games)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_executable(${layer}_test ${sources})
  sievekit_configure(${layer}_test)
  target_compile_options(${layer}_test PRIVATE -O1) # a third of the compile time of -O3
  target_compile_definitions(${layer}_test PRIVATE SIEVEKIT_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
  target_link_libraries(${layer}_test PRIVATE sievekit_test_support)
  add_test(NAME ${layer} COMMAND ${layer}_test --gtest_brief=1 --gtest_filter=-Slow.*)
endforeach()
foreach(layer sieve tables)
  add_test(NAME slow_${layer} COMMAND ${layer}_test --gtest_brief=1 --gtest_filter=Slow.*)
endforeach()

# The first python3 that has pytest: a version manager's, ahead on the PATH, often lacks the system's packages.
foreach(python python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import pytest, numpy" RESULT_VARIABLE lacking OUTPUT_QUIET ERROR_QUIET)
  if(lacking EQUAL 0)
    set(pytest ${python} -B -m pytest -q -p no:cacheprovider)
    break()
  endif()
endforeach()
if(NOT pytest)
  message(FATAL_ERROR "The tests need python3 with pytest and NumPy")
endif()
if(SIEVEKIT_SANITIZE) # a sanitizer's own memory would be measured
  list(APPEND pytest -m "not memory")
endif()

file(GLOB scripts CONFIGURE_DEPENDS frontends/test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli_\\1" name ${script})
  add_test(NAME ${name} COMMAND ${pytest} ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SIEVEKIT=$<TARGET_FILE:sievekit_program>)
endforeach()
