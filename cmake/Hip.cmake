# Decides whether backends/hip is built, and sets LOCKSTEP_HAS_HIP and LOCKSTEP_HIP_RUNTIME.

set(LOCKSTEP_HAS_HIP OFF)
set(LOCKSTEP_HIP_RUNTIME "")
if(NOT LOCKSTEP_HIP OR (LOCKSTEP_HIP STREQUAL "AUTO" AND NOT Kokkos_ENABLE_HIP))
  return()
endif()
if(Kokkos_ENABLE_CUDA OR (LOCKSTEP_CUDA AND NOT LOCKSTEP_CUDA STREQUAL "AUTO"))
  message(FATAL_ERROR "A build has one GPU back end, but HIP is asked for beside CUDA")
endif()
set(LOCKSTEP_HAS_HIP ON)

if(NOT DEFINED CMAKE_HIP_ARCHITECTURES)
  set(CMAKE_HIP_ARCHITECTURES gfx90a gfx942 CACHE STRING "The GPUs to compile for")
endif()
enable_language(HIP)
set(CMAKE_HIP_LINKER_PREFERENCE_PROPAGATES OFF) # programs are still linked by Kokkos's compiler

set(rocm ${CMAKE_HIP_COMPILER_ROCM_ROOT} ENV HIP_PATH ENV ROCM_PATH)
find_path(LOCKSTEP_HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ${rocm} PATH_SUFFIXES include REQUIRED)
find_library(LOCKSTEP_HIP_LIBRARY amdhip64 HINTS ${rocm} PATH_SUFFIXES lib REQUIRED)
set(LOCKSTEP_HIP_RUNTIME ${LOCKSTEP_HIP_LIBRARY})
message(STATUS "Lockstep: HIP back end for ${CMAKE_HIP_ARCHITECTURES}")
