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
  # The defaults stay out of the cache, so that they follow a change of Kokkos.
  set(takes_usual_cards OFF)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES ${LOCKSTEP_KOKKOS_GPUS})
    list(FILTER CMAKE_CUDA_ARCHITECTURES EXCLUDE REGEX "^[1-6][0-9]$") # the kernels need sm_70
    if(NOT CMAKE_CUDA_ARCHITECTURES)
      set(takes_usual_cards ON)
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90) # one for each code path
    endif()
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY None) # each library names its own
  enable_language(CUDA)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # or it silently takes C++17
  endif()
  if(takes_usual_cards)
    # And this machine's cards, if they are older or newer than those.
    foreach(card IN LISTS CMAKE_CUDA_ARCHITECTURES_NATIVE)
      if(card MATCHES "^(7[02]|[0-9][0-9][0-9])-real$")
        list(APPEND CMAKE_CUDA_ARCHITECTURES ${card})
      endif()
    endforeach()
  endif()
  message(STATUS "Lockstep: CUDA ${CUDAToolkit_VERSION} back end for ${CMAKE_CUDA_ARCHITECTURES}")
elseif(NOT LOCKSTEP_HAS_HIP)
  message(STATUS "Lockstep: no GPU back end")
endif()
