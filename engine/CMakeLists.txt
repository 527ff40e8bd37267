set(here ${CMAKE_CURRENT_SOURCE_DIR})
sievekit_layer(base ${here}/base USES kernels)
sievekit_layer(parallel ${here}/parallel USES base EXCEPT "/team_tbb.cpp$")
sievekit_layer(formats ${here}/formats USES base)
sievekit_layer(sieve ${here}/sieve USES parallel formats)
sievekit_layer(primes ${here}/primes USES sieve)
sievekit_layer(tables ${here}/tables USES primes)
sievekit_layer(games ${here}/games USES primes)
sievekit_layer(c ${here}/frontends/c USES base)
sievekit_layer(services ${here}/frontends/services USES tables games)
sievekit_cold_code(sievekit_c)
set(layers kernels base parallel formats sieve primes tables games c)
list(TRANSFORM layers PREPEND sievekit_)

if(SIEVEKIT_PLAIN_THREADS)
  target_sources(sievekit_parallel PRIVATE ${PROJECT_SOURCE_DIR}/tests/plain_threads/team.cpp)
else()
  target_sources(sievekit_parallel PRIVATE parallel/team_tbb.cpp)
endif()
target_include_directories(sievekit_base PUBLIC include)
target_include_directories(sievekit_base SYSTEM PUBLIC ${SIEVEKIT_FMT_INCLUDE})
set_source_files_properties(base/formatted.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS ${SIEVEKIT_LIGHT_OPTIMISATION})
target_link_libraries(sievekit_parallel PRIVATE ${SIEVEKIT_TBB})
target_include_directories(sievekit_formats SYSTEM PRIVATE ${SIEVEKIT_XXHASH_INCLUDE})
target_include_directories(sievekit_sieve SYSTEM PRIVATE ${SIEVEKIT_BOOST_INCLUDE})
target_compile_definitions(sievekit_primes PRIVATE SIEVEKIT_VERSION="${PROJECT_VERSION}")
set_target_properties(sievekit_tables PROPERTIES UNITY_BUILD_BATCH_SIZE 4) # or one core compiles it all, last

# Every layer, with its private headers: for the project's own programs and tests.
add_library(sievekit_engine STATIC EXCLUDE_FROM_ALL)
sievekit_configure(sievekit_engine)
target_link_libraries(sievekit_engine PUBLIC ${layers} sievekit_services Threads::Threads)

# The same for the front ends, which see the sieves, tables and games only through the public headers and services.
add_library(sievekit_for_frontends INTERFACE)
target_link_libraries(sievekit_for_frontends INTERFACE $<LINK_ONLY:sievekit_engine>)
target_include_directories(sievekit_for_frontends SYSTEM INTERFACE ${SIEVEKIT_FMT_INCLUDE})
target_include_directories(sievekit_for_frontends INTERFACE include)
foreach(layer kernels base parallel formats services)
  target_include_directories(sievekit_for_frontends INTERFACE ${PROJECT_BINARY_DIR}/layers/${layer})
endforeach()

# What users link: the same objects, and only the public headers.
add_library(sievekit)
add_library(sievekit::sievekit ALIAS sievekit)
sievekit_configure(sievekit)
foreach(layer ${layers})
  target_sources(sievekit PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
target_include_directories(sievekit PUBLIC $<BUILD_INTERFACE:${here}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sievekit PRIVATE ${SIEVEKIT_TBB} Threads::Threads)
set_target_properties(sievekit PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(BUILD_SHARED_LIBS)
  # nodelete: oneTBB's threads and our fork handler outlive a dlclose.
  target_link_options(sievekit PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/scripts/cmake/exports.map
                                       LINKER:-z,nodelete)
else()
  foreach(library ${SIEVEKIT_CXX_RUNTIME})
    target_link_libraries(sievekit INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  endforeach()
endif()

add_subdirectory(frontends)
