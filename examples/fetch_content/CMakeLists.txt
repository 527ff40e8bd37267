cmake_minimum_required(VERSION 3.21)
project(twins CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(FetchContent)
# In your own project, give GIT_REPOSITORY and GIT_TAG in place of SOURCE_DIR.
FetchContent_Declare(sievekit SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../..)
FetchContent_MakeAvailable(sievekit)

add_executable(twins ../find_package/twins.cpp)
target_link_libraries(twins PRIVATE sievekit::sievekit)
