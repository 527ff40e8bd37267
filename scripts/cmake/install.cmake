# What `cmake --install` gives: the library, its headers, a CMake package, sievekit.pc, the programs and their manual.
# Paths are relative, so the prefix can be chosen at that time, or moved later.
include(CMakePackageConfigHelpers)

install(TARGETS sievekit EXPORT sievekitTargets)
install(DIRECTORY engine/include/sievekit TYPE INCLUDE)
foreach(program sievekit_program sievekit_mpi_program)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for a cluster's own MPI and oneTBB
    install(TARGETS ${program} OPTIONAL) # scripts/run does not build sievekit-mpi
  endif()
endforeach()

if(TARGET sievekit_program AND NOT CMAKE_CROSSCOMPILING)
  set(generated ${PROJECT_BINARY_DIR}/sievekit)
  install(FILES ${generated}.man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME sievekit.1)
  install(FILES ${generated}.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME sievekit)
  install(FILES ${generated}.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _sievekit)
  install(FILES ${generated}.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()
install(FILES LICENSE TYPE DOC)
install(DIRECTORY notices TYPE DOC)

get_target_property(library_type sievekit TYPE)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/sievekit)
configure_file(scripts/cmake/sievekitConfig.cmake.in sievekitConfig.cmake @ONLY)
write_basic_package_version_file(sievekitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT sievekitTargets NAMESPACE sievekit:: DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/sievekitConfig.cmake ${PROJECT_BINARY_DIR}/sievekitConfigVersion.cmake
        DESTINATION ${package})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(library_type STREQUAL "STATIC_LIBRARY" AND SIEVEKIT_TBB) # in Libs, since there is no other way to link it
  list(TRANSFORM SIEVEKIT_CXX_RUNTIME PREPEND -l OUTPUT_VARIABLE runtime)
  list(JOIN runtime " " runtime)
  list(JOIN SIEVEKIT_LINKED " " linked)
  set(pc_dependencies "-L$<TARGET_FILE_DIR:TBB::tbb> -ltbb ${linked} ${runtime} -pthread")
endif()
file(READ scripts/cmake/sievekit.pc.in template)
string(CONFIGURE "${template}" pc @ONLY)
file(GENERATE OUTPUT sievekit-$<CONFIG>.pc CONTENT "${pc}")
install(FILES ${PROJECT_BINARY_DIR}/sievekit-$<CONFIG>.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig RENAME sievekit.pc)
