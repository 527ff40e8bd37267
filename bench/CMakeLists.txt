find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sievekit_bench ${sources} $<TARGET_OBJECTS:sievekit_c>)
add_dependencies(sievekit_bench sievekit_c)
sievekit_configure(sievekit_bench)
target_link_libraries(sievekit_bench PRIVATE sievekit_console sievekit_cli sievekit_machine_bench sievekit_engine benchmark::benchmark)
target_compile_definitions(sievekit_bench PRIVATE SIEVEKIT_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads.tsv")
set_target_properties(sievekit_bench PROPERTIES OUTPUT_NAME sievekit-bench RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The rival, for comparison only. Nothing else in the project links it.
find_library(SIEVEKIT_PRIMESIEVE_LIBRARY primesieve)
find_path(SIEVEKIT_PRIMESIEVE_INCLUDE primesieve.hpp)
if(SIEVEKIT_PRIMESIEVE_LIBRARY AND SIEVEKIT_PRIMESIEVE_INCLUDE)
  target_link_libraries(sievekit_bench PRIVATE ${SIEVEKIT_PRIMESIEVE_LIBRARY})
  target_include_directories(sievekit_bench SYSTEM PRIVATE ${SIEVEKIT_PRIMESIEVE_INCLUDE})
  target_compile_definitions(sievekit_bench PRIVATE SIEVEKIT_HAVE_PRIMESIEVE)
endif()
