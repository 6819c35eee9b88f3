# A project of its own, with no C++ and no Kokkos, which uses an installed Lockstep as its gemm.
cmake_minimum_required(VERSION 3.25)
project(DropIn LANGUAGES C)

find_package(Lockstep REQUIRED COMPONENTS blas)

add_executable(from_c multiply.c)
target_link_libraries(from_c PRIVATE Lockstep::blas)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(from_fortran multiply.f90)
  target_link_libraries(from_fortran PRIVATE Lockstep::blas)
endif()
