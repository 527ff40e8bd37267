sievekit_expose(frontends ${CMAKE_CURRENT_SOURCE_DIR} frontend_headers)
target_include_directories(sievekit_engine INTERFACE ${frontend_headers})

if(SIEVEKIT_CLI)
  find_path(SIEVEKIT_CLI11_INCLUDE CLI/CLI.hpp REQUIRED)
  sievekit_layer(cli ${CMAKE_CURRENT_SOURCE_DIR}/cli USES engine EXCEPT "/main.cpp$")
  target_include_directories(sievekit_cli SYSTEM PRIVATE ${SIEVEKIT_CLI11_INCLUDE})

  add_executable(sievekit_program cli/main.cpp)
  sievekit_configure(sievekit_program)
  target_link_libraries(sievekit_program PRIVATE sievekit_cli)
  set_target_properties(sievekit_program PROPERTIES OUTPUT_NAME sievekit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
