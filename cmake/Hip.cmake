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

set(takes_usual_cards OFF)
if(NOT DEFINED CMAKE_HIP_ARCHITECTURES)
  # The defaults stay out of the cache, so that they follow a change of Kokkos.
  set(CMAKE_HIP_ARCHITECTURES ${LOCKSTEP_KOKKOS_GPUS})
  if(NOT CMAKE_HIP_ARCHITECTURES)
    set(takes_usual_cards ON)
    set(CMAKE_HIP_ARCHITECTURES gfx90a gfx942)
  endif()
endif()
enable_language(HIP)
if(takes_usual_cards AND CMAKE_HIP_COMPILER_VERSION VERSION_GREATER_EQUAL 20) # as in ROCm 7
  list(APPEND CMAKE_HIP_ARCHITECTURES gfx950)
endif()
set(CMAKE_HIP_LINKER_PREFERENCE_PROPAGATES OFF) # programs are still linked by Kokkos's compiler

set(rocm ${CMAKE_HIP_COMPILER_ROCM_ROOT} ENV HIP_PATH ENV ROCM_PATH)
find_path(LOCKSTEP_HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ${rocm} PATH_SUFFIXES include REQUIRED)
find_library(LOCKSTEP_HIP_LIBRARY amdhip64 HINTS ${rocm} PATH_SUFFIXES lib REQUIRED)
set(LOCKSTEP_HIP_RUNTIME ${LOCKSTEP_HIP_LIBRARY})
message(STATUS "Lockstep: HIP back end for ${CMAKE_HIP_ARCHITECTURES}")
