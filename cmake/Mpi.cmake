# Sets LOCKSTEP_HAS_MPI.

if(NOT LOCKSTEP_MPI STREQUAL "AUTO")
  if(LOCKSTEP_MPI)
    find_package(MPI 3.0 REQUIRED COMPONENTS CXX)
    set(LOCKSTEP_HAS_MPI ON)
  endif()
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
  set(LOCKSTEP_HAS_MPI ${MPI_CXX_FOUND})
endif()

if(LOCKSTEP_HAS_MPI)
  # For this project's own files: the bindings that MPI 3 removed are slow to compile, and warn.
  add_compile_definitions(OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  message(STATUS "Lockstep: with MPI ${MPI_CXX_VERSION}")
else()
  message(STATUS "Lockstep: without MPI")
endif()
