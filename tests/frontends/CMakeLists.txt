# The first python3 that has pytest: a version manager's, ahead on the PATH, often lacks the system's packages.
foreach(candidate python3 /usr/bin/python3)
  execute_process(COMMAND ${candidate} -c "import pytest, numpy" RESULT_VARIABLE lacking OUTPUT_QUIET ERROR_QUIET)
  if(lacking EQUAL 0)
    set(python ${candidate} -B)
    break()
  endif()
endforeach()
if(NOT python)
  message(FATAL_ERROR "The tests need python3 with pytest and NumPy")
endif()

set(pytest ${python} -m pytest -q -p no:cacheprovider)
if(SIEVEKIT_SANITIZE)
  list(APPEND pytest -m "not memory and not slow")
else()
  add_test(NAME differential COMMAND ${python} ${PROJECT_SOURCE_DIR}/scripts/differential.py --jobs 1000 --sievekit
                                     $<TARGET_FILE:sievekit_program>)
endif()

# The program with faults that hardware could have, to show that bench and stress notice.
add_executable(faulty_sievekit faulty.cpp $<TARGET_OBJECTS:sievekit_program>)
sievekit_test_code(faulty_sievekit)
target_link_libraries(faulty_sievekit PRIVATE sievekit_console sievekit_cli sievekit_machine_bench)
target_link_options(faulty_sievekit PRIVATE LINKER:--wrap=_ZN8sievekit6detail17supported_kernelsEv
                                            LINKER:--wrap=_ZN8sievekit6detail13machine_layer8allocateEm)
set(programs SIEVEKIT=$<TARGET_FILE:sievekit_program> SIEVEKIT_FAULTY=$<TARGET_FILE:faulty_sievekit>)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
if(TARGET sievekit_mpi_program)
  list(APPEND programs SIEVEKIT_MPI=$<TARGET_FILE:sievekit_mpi_program> MPIEXEC=${MPIEXEC_EXECUTABLE})
else()
  message(STATUS "MPI was not found, so sievekit-mpi is neither built nor tested")
  list(FILTER scripts EXCLUDE REGEX test_mpi)
endif()
foreach(script ${scripts})
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli_\\1" name ${script})
  add_test(NAME ${name} COMMAND ${pytest} ${script})
  # pytest ends with status 5 if the markers leave no test in the file.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${programs}" SKIP_RETURN_CODE 5)
endforeach()
