# How the project's own targets are compiled, and how its layers are kept apart.

# For files that are slow to compile and never hot.
set(SIEVEKIT_LIGHT_OPTIMISATION -O1)
if(SIEVEKIT_SANITIZE)
  set(SIEVEKIT_LIGHT_OPTIMISATION -O0)
endif()

function(sievekit_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(
    ${target} PROPERTIES CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                         POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                                           $<$<BOOL:${SIEVEKIT_WERROR}>:-Werror>)
  # The kernels get exact integers out of doubles. These come after any flags of a project that embeds sievekit, and so
  # undo its -ffast-math, which on the linker's line would also change the mode of every process that loads the library.
  target_compile_options(${target} PRIVATE -fno-fast-math)
  target_link_options(${target} PRIVATE -fno-fast-math)
  # A project that embeds sievekit and sets no build type still gets it as fast as a Release build.
  if(NOT SIEVEKIT_SANITIZE)
    target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3;-DNDEBUG>")
  endif()
  target_compile_options(${target} PRIVATE $<$<BOOL:${SIEVEKIT_ASSERTIONS}>:-UNDEBUG>)
  # A few large translation units halve the build: most of a small file's time goes on the standard headers.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SIEVEKIT_UNITY} UNITY_BUILD_BATCH_SIZE 20)
  # g++ 12 sees overlaps in std::string concatenation that cannot happen, and takes joined files for headers.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict -Wno-subobject-linkage>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
    target_compile_options(${target} PRIVATE -Wno-attributes) # it does not know [[maybe_unused]] on members
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU) # it spills AVX registers to a stack that it has not aligned
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  endif()
  if(SIEVEKIT_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${SIEVEKIT_SANITIZE} -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC -fsanitize=${SIEVEKIT_SANITIZE})
  endif()
endfunction()

# For code in which the tests spend no time. With sanitizers, optimising it would double its time to compile.
function(sievekit_cold_code target)
  if(SIEVEKIT_SANITIZE)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()

# For code that is never hot, which -O1 compiles in half the time.
function(sievekit_light_code target)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:${SIEVEKIT_LIGHT_OPTIMISATION}>)
endfunction()

# Sets `result` to an include folder in which the folder's headers, and no others, are NAME/...
function(sievekit_expose name folder result)
  set(${result} ${PROJECT_BINARY_DIR}/layers/${name} PARENT_SCOPE)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/layers/${name})
  file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/layers/${name}/${name} SYMBOLIC)
endfunction()

# sievekit_layer(NAME FOLDER USES layer... [EXCEPT regex]) makes the object library sievekit_NAME from the
# folder's sources. Its headers are reached through a link in a folder of their own, so a file can include
# "NAME/..." only if its layer uses NAME: an include that goes the wrong way does not compile.
function(sievekit_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "EXCEPT" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  add_library(sievekit_${name} OBJECT ${sources})
  sievekit_configure(sievekit_${name})
  sievekit_expose(${name} ${folder} headers)
  target_include_directories(sievekit_${name} PUBLIC ${headers})
  list(TRANSFORM arg_USES PREPEND sievekit_)
  target_link_libraries(sievekit_${name} PUBLIC ${arg_USES})
endfunction()
