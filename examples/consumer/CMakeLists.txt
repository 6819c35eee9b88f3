# A project of its own, which uses an installed Lockstep.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF) # as Kokkos asks

find_package(Lockstep 0.1 REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Lockstep::lockstep)
