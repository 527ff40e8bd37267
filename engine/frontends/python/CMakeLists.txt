find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# The stable ABI takes effect from Python 3.12. Without FREE_THREADED, the module declares that it needs the GIL.
nanobind_add_module(sievekit_python STABLE_ABI NOMINSIZE NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN sievekit ${sources})
sievekit_configure(sievekit_python)
sievekit_expose(python ${CMAKE_CURRENT_SOURCE_DIR} headers)
target_include_directories(sievekit_python PRIVATE ${headers} ${layer_headers}/io ${layer_headers}/parallel ${layer_headers}/machine) # for safe files
target_link_libraries(sievekit_python PRIVATE sievekit_for_frontends)
target_sources(sievekit_python PRIVATE $<TARGET_OBJECTS:sievekit_c>) # it exports the C interface, for Cython
add_dependencies(sievekit_python sievekit_c)
target_link_options(sievekit_python PRIVATE LINKER:--exclude-libs,ALL) # another copy may be in the process
set_target_properties(sievekit_python PROPERTIES OUTPUT_NAME _core)

set(include ${PROJECT_SOURCE_DIR}/engine/include/sievekit)
set(c_headers ${include}/sievekit.h ${include}/wide.h)
set(pxd ${CMAKE_CURRENT_BINARY_DIR}/__init__.pxd)
add_custom_command(OUTPUT ${pxd} COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/make_pxd.py ${pxd} ${c_headers}
                   DEPENDS ${PROJECT_SOURCE_DIR}/scripts/make_pxd.py ${c_headers} VERBATIM)
target_sources(sievekit_python PRIVATE ${pxd})

if(SKBUILD)
  install(FILES ${pxd} DESTINATION sievekit)
  install(FILES ${c_headers} ${include}/export.h DESTINATION sievekit/include/sievekit)
  # pip keeps no search path of its own, so a oneTBB outside the system's folders is remembered.
  set_target_properties(sievekit_python sievekit_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS sievekit_python DESTINATION sievekit)
  install(TARGETS sievekit_program DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
