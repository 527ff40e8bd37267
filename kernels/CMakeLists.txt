sievekit_layer(kernels ${CMAKE_CURRENT_SOURCE_DIR} EXCEPT "/(avx2|avx512|neon).cpp$")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  target_sources(sievekit_kernels PRIVATE isa/avx2.cpp isa/avx512.cpp)
  # g++ 12 warns of the lanes that its own intrinsics leave undefined.
  set_source_files_properties(isa/avx512.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  # Skylake decodes a loop slowly if one of its jumps crosses a 32-byte line. The padding costs Zen nothing.
  include(CheckCXXCompilerFlag)
  set(padding -Wa,-mbranches-within-32B-boundaries)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    set(padding -mbranches-within-32B-boundaries)
  endif()
  check_cxx_compiler_flag(${padding} SIEVEKIT_PADS_JUMPS)
  if(SIEVEKIT_PADS_JUMPS)
    target_compile_options(sievekit_kernels PRIVATE ${padding})
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(sievekit_kernels PRIVATE isa/neon.cpp)
endif()
set_target_properties(sievekit_kernels PROPERTIES UNITY_BUILD OFF) # each instruction set has its own copies

# The kernels rely on the vectoriser, also inside a project that builds with -O2.
if(NOT SIEVEKIT_SANITIZE)
  target_compile_options(sievekit_kernels PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
else() # a sanitizer's checks keep clang from unrolling some loops that ask for it
  target_compile_options(sievekit_kernels PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
endif()
