# These objects come before the engine's archive on the link line, so its own threads are never taken from it.
add_library(sievekit_projection OBJECT projection.cpp simulated_threads.cpp)
sievekit_configure(sievekit_projection)
target_include_directories(sievekit_projection PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sievekit_projection PUBLIC sievekit_engine)
target_link_options(sievekit_projection INTERFACE LINKER:--wrap=pwrite)

add_executable(sievekit_projected main.cpp)
sievekit_configure(sievekit_projected)
sievekit_light_code(sievekit_projected)
target_link_libraries(sievekit_projected PRIVATE sievekit_projection sievekit_console sievekit_cli sievekit_machine_bench)
set_target_properties(sievekit_projected PROPERTIES OUTPUT_NAME sievekit-projected RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
