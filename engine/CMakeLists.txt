# Each folder is a layer, and can include only those that it uses: see sievekit_layer.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
if(SIEVEKIT_WITH_COMPRESSION)
  set(unused_codecs "/compression/absent.cpp$")
else()
  set(unused_codecs "/compression/(pack|png|unpack|zip).cpp$")
endif()
if(WIN32)
  set(other_system "/machine/posix/")
else()
  set(other_system "/machine/windows/")
endif()
sievekit_layer(base ${here}/base USES kernels)
sievekit_layer(machine ${here}/machine USES base EXCEPT ${other_system})
sievekit_layer(parallel ${here}/parallel USES machine EXCEPT "/threads/")
sievekit_layer(io ${here}/io USES parallel EXCEPT ${unused_codecs})
sievekit_layer(chunks ${here}/chunks USES io)
sievekit_layer(arithmetic ${here}/arithmetic USES parallel)
sievekit_layer(sieve ${here}/sieve USES arithmetic)
sievekit_layer(primes ${here}/primes USES sieve chunks)
sievekit_layer(prime_files ${here}/prime_files USES primes)
sievekit_layer(tables ${here}/tables USES primes)
sievekit_layer(games ${here}/games USES io)
sievekit_layer(c ${here}/frontends/c USES base)

# The threads are objects of their own, so that the projection of scaling can link others in their place.
set(team parallel/threads/team_tbb.cpp)
if(SIEVEKIT_PLAIN_THREADS)
  set(team ${PROJECT_SOURCE_DIR}/tests/plain_threads/team.cpp)
endif()
add_library(sievekit_threads OBJECT parallel/threads/runner.cpp parallel/threads/thread_limit.cpp parallel/threads/turns.cpp ${team})
sievekit_configure(sievekit_threads)
target_link_libraries(sievekit_threads PUBLIC sievekit_parallel PRIVATE ${SIEVEKIT_TBB})
if(SIEVEKIT_TBB AND TBB_VERSION VERSION_LESS 2021.6) # there, a task group with a context of its own is a preview feature
  target_compile_definitions(sievekit_threads PRIVATE TBB_PREVIEW_TASK_GROUP_EXTENSIONS=1)
endif()

set(layers kernels base machine parallel threads io chunks arithmetic sieve primes prime_files tables games)
list(TRANSFORM layers PREPEND sievekit_)

# Other projects' libraries.
target_include_directories(sievekit_base PUBLIC include)
target_include_directories(sievekit_base SYSTEM PUBLIC ${SIEVEKIT_FMT_INCLUDE} PRIVATE ${SIEVEKIT_BOOST_INCLUDE})
target_include_directories(sievekit_machine SYSTEM PRIVATE ${SIEVEKIT_TOPOLOGY_INCLUDES})
target_include_directories(sievekit_io SYSTEM PRIVATE ${SIEVEKIT_CODEC_INCLUDES} ${SIEVEKIT_XXHASH_INCLUDE} ${SIEVEKIT_BOOST_INCLUDE}
                                                      ${SIEVEKIT_JSON_INCLUDE})
target_include_directories(sievekit_sieve SYSTEM PRIVATE ${SIEVEKIT_BOOST_INCLUDE})
target_include_directories(sievekit_prime_files SYSTEM PRIVATE ${SIEVEKIT_JSON_INCLUDE})
target_link_libraries(sievekit_machine PUBLIC ${SIEVEKIT_TOPOLOGY_LIBRARIES})
target_link_libraries(sievekit_io PUBLIC ${SIEVEKIT_CODEC_LIBRARIES})
target_compile_definitions(sievekit_machine PUBLIC $<$<BOOL:${SIEVEKIT_WITH_HWLOC}>:SIEVEKIT_WITH_HWLOC>
                                            PRIVATE SIEVEKIT_VERSION="${PROJECT_VERSION}")

# What keeps the build short.
sievekit_light_code(sievekit_c)
sievekit_light_code(sievekit_machine)
foreach(layer primes prime_files tables io chunks) # their hot loops are the kernels
  sievekit_cold_code(sievekit_${layer})
endforeach()
set_source_files_properties(base/formatted.cpp base/number.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS ${SIEVEKIT_LIGHT_OPTIMISATION})
set_target_properties(sievekit_tables PROPERTIES UNITY_BUILD_BATCH_SIZE 4) # or one core compiles it all, last

# Every layer, with its private headers: for the tests and benchmarks.
add_library(sievekit_engine STATIC EXCLUDE_FROM_ALL)
sievekit_configure(sievekit_engine)
target_link_libraries(sievekit_engine PUBLIC ${layers} Threads::Threads)

# The same for a front end, which sees the public headers and base/. Each names the plumbing that it needs beyond that.
add_library(sievekit_for_frontends INTERFACE)
target_link_libraries(sievekit_for_frontends INTERFACE $<LINK_ONLY:sievekit_engine>)
target_include_directories(sievekit_for_frontends SYSTEM INTERFACE ${SIEVEKIT_FMT_INCLUDE})
target_include_directories(sievekit_for_frontends INTERFACE include ${PROJECT_BINARY_DIR}/layers/kernels ${PROJECT_BINARY_DIR}/layers/base)

# What users link: the same objects, and only the public headers.
add_library(sievekit)
add_library(sievekit::sievekit ALIAS sievekit)
sievekit_configure(sievekit)
foreach(layer ${layers} sievekit_c)
  target_sources(sievekit PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
target_include_directories(sievekit PUBLIC $<BUILD_INTERFACE:${here}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sievekit PRIVATE ${SIEVEKIT_TBB} Threads::Threads ${SIEVEKIT_LINKED})
# The soname follows the binary interface, and the version the source one. scripts/cmake/exports.map has the number too.
set(abi 3)
set_target_properties(sievekit PROPERTIES VERSION ${abi}.${PROJECT_VERSION} SOVERSION ${abi})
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

# What scripts/run builds: all that `cmake --install` needs.
if(SIEVEKIT_CLI)
  add_custom_target(sievekit_installables DEPENDS sievekit sievekit_program)
endif()
