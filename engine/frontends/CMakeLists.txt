set(layer_headers ${PROJECT_BINARY_DIR}/layers)

if(SIEVEKIT_CLI)
  # What sievekit and sievekit-mpi share. It writes its reports through io/, and reaches its terminal through machine/.
  sievekit_layer(console ${CMAKE_CURRENT_SOURCE_DIR}/console USES for_frontends)
  target_include_directories(sievekit_console PUBLIC ${layer_headers}/chunks ${layer_headers}/io ${layer_headers}/parallel ${layer_headers}/machine)
  target_include_directories(sievekit_console SYSTEM PUBLIC ${SIEVEKIT_JSON_INCLUDE} PRIVATE ${SIEVEKIT_CLI11_INCLUDE})
  sievekit_light_code(sievekit_console)

  sievekit_layer(cli ${CMAKE_CURRENT_SOURCE_DIR}/cli USES console)
  sievekit_light_code(sievekit_cli)

  # It describes the machine, and runs its own checks on the executor.
  sievekit_layer(machine_bench ${CMAKE_CURRENT_SOURCE_DIR}/machine_bench USES cli)
  sievekit_light_code(sievekit_machine_bench)
  if(NOT SIEVEKIT_SANITIZE) # the sieves that check `bench` and `stress`
    set_source_files_properties(machine_bench/reference.cpp PROPERTIES COMPILE_OPTIONS -O2)
  endif()

  add_executable(sievekit_program main.cpp)
  sievekit_configure(sievekit_program)
  target_link_libraries(sievekit_program PRIVATE sievekit_console sievekit_cli sievekit_machine_bench)
  set_target_properties(sievekit_program PROPERTIES OUTPUT_NAME sievekit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  # The man page and the completions, for which the program must run here.
  if(SIEVEKIT_INSTALL AND NOT CMAKE_CROSSCOMPILING)
    foreach(kind man bash zsh fish)
      add_custom_command(TARGET sievekit_program POST_BUILD VERBATIM
                         COMMAND sievekit_program --generate ${kind} > ${PROJECT_BINARY_DIR}/sievekit.${kind})
    endforeach()
  endif()
endif()

if(SIEVEKIT_CLI AND SIEVEKIT_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(SIEVEKIT_CLI AND SIEVEKIT_MPI AND MPI_CXX_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS mpi/*.cpp)
  add_executable(sievekit_mpi_program ${sources})
  sievekit_configure(sievekit_mpi_program)
  sievekit_light_code(sievekit_mpi_program)
  sievekit_expose(mpi ${CMAKE_CURRENT_SOURCE_DIR}/mpi headers)
  target_include_directories(sievekit_mpi_program PRIVATE ${headers})
  target_link_libraries(sievekit_mpi_program PRIVATE sievekit_console sievekit_engine MPI::MPI_CXX)
  set_target_properties(sievekit_mpi_program PROPERTIES OUTPUT_NAME sievekit-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(SIEVEKIT_PYTHON)
  add_subdirectory(python)
endif()
