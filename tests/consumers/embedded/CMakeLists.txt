cmake_minimum_required(VERSION 3.21)
project(consumer CXX)
add_compile_options(-ffast-math) # which must not reach the library
add_subdirectory(${SOURCE} sievekit)
if(TARGET sievekit_program OR TARGET sievekit_test_support OR DEFINED SIEVEKIT_CLI11_INCLUDE)
  message(FATAL_ERROR "sievekit brought more than its library")
endif()
add_executable(app ../examples.cpp)
target_link_libraries(app PRIVATE sievekit::sievekit)
