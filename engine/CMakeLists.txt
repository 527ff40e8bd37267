find_package(TBB 2021.5 REQUIRED)
find_package(Threads REQUIRED)
# Header-only, and used only inside the library.
find_path(SIEVEKIT_BOOST_INCLUDE boost/dynamic_bitset.hpp REQUIRED)
find_path(SIEVEKIT_XXHASH_INCLUDE xxhash.h REQUIRED)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
sievekit_layer(base ${here}/base USES kernels)
sievekit_layer(parallel ${here}/parallel USES base)
sievekit_layer(formats ${here}/formats USES base)
sievekit_layer(sieve ${here}/sieve USES parallel formats)
sievekit_layer(primes ${here}/primes USES sieve)
sievekit_layer(tables ${here}/tables USES primes)
sievekit_layer(games ${here}/games USES primes)
set(layers kernels base parallel formats sieve primes tables games)
list(TRANSFORM layers PREPEND sievekit_)

target_include_directories(sievekit_base PUBLIC include)
target_link_libraries(sievekit_parallel PRIVATE TBB::tbb)
target_include_directories(sievekit_formats SYSTEM PRIVATE ${SIEVEKIT_XXHASH_INCLUDE})
target_include_directories(sievekit_sieve SYSTEM PRIVATE ${SIEVEKIT_BOOST_INCLUDE})
target_compile_definitions(sievekit_primes PRIVATE SIEVEKIT_VERSION="${PROJECT_VERSION}")

# Every layer, with its private headers: for the project's own programs and tests.
add_library(sievekit_engine STATIC)
sievekit_configure(sievekit_engine)
target_link_libraries(sievekit_engine PUBLIC ${layers} Threads::Threads)

# What users link: the same objects, and only the public headers.
add_library(sievekit)
add_library(sievekit::sievekit ALIAS sievekit)
sievekit_configure(sievekit)
foreach(layer ${layers})
  target_sources(sievekit PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
target_include_directories(sievekit PUBLIC include)
target_link_libraries(sievekit PRIVATE TBB::tbb Threads::Threads)

add_subdirectory(frontends)
