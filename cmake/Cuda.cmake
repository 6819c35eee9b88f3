# Decides whether backends/cuda is built, and sets LOCKSTEP_HAS_CUDA.

set(LOCKSTEP_HAS_CUDA OFF)
if(LOCKSTEP_CUDA AND NOT LOCKSTEP_HAS_HIP AND NOT Kokkos_ENABLE_HIP)
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12)
    set(LOCKSTEP_HAS_CUDA ON)
  elseif(NOT LOCKSTEP_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "LOCKSTEP_CUDA is on, but no CUDA toolkit of version 12 or later was found")
  endif()
endif()

if(LOCKSTEP_HAS_CUDA)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # One for each code path. Later cards run the sm_80 code, or compile the sm_90 PTX.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to compile for")
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY None) # each library names its own
  enable_language(CUDA)
  message(STATUS "Lockstep: CUDA ${CUDAToolkit_VERSION} back end for ${CMAKE_CUDA_ARCHITECTURES}")
elseif(NOT LOCKSTEP_HAS_HIP)
  message(STATUS "Lockstep: no GPU back end")
endif()
