# Builds the installed examples of the optional components.
cmake_minimum_required(VERSION 3.25)
project(Components LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(Lockstep REQUIRED COMPONENTS compare OPTIONAL_COMPONENTS mpi)
set(examples ${CMAKE_PREFIX_PATH}/share/doc/Lockstep/examples)

add_executable(own_kernel ${examples}/own_kernel.cpp)
target_link_libraries(own_kernel PRIVATE Lockstep::compare)
if(Lockstep_mpi_FOUND)
  add_executable(distributed ${examples}/distributed.cpp)
  target_link_libraries(distributed PRIVATE Lockstep::mpi)
endif()
