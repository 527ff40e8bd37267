sievekit_expose(frontends ${CMAKE_CURRENT_SOURCE_DIR} frontend_headers)
target_include_directories(sievekit_engine INTERFACE ${frontend_headers})

if(SIEVEKIT_CLI)
  sievekit_layer(cli ${CMAKE_CURRENT_SOURCE_DIR}/cli USES engine EXCEPT "/main.cpp$")
  target_include_directories(sievekit_cli SYSTEM PRIVATE ${SIEVEKIT_CLI11_INCLUDE} ${SIEVEKIT_JSON_INCLUDE})
  set_source_files_properties(cli/parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # slow, and rarely changed

  add_executable(sievekit_program cli/main.cpp)
  sievekit_configure(sievekit_program)
  target_link_libraries(sievekit_program PRIVATE sievekit_cli)
  set_target_properties(sievekit_program PROPERTIES OUTPUT_NAME sievekit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(SIEVEKIT_PYTHON)
  add_subdirectory(python)
endif()
