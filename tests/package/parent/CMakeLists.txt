# A project that builds Lockstep as a part of itself. FetchContent ends in add_subdirectory.
cmake_minimum_required(VERSION 3.25)
project(Parent LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

include(FetchContent)
FetchContent_Declare(Lockstep SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
FetchContent_MakeAvailable(Lockstep)

add_executable(consumer ${lockstep_SOURCE_DIR}/examples/consumer/main.cpp)
target_link_libraries(consumer PRIVATE Lockstep::lockstep)
