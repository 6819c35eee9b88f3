# Finds an installed Kokkos and offers it as the target lockstep_kokkos.

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()
if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Lockstep needs Kokkos 3.4 or later; ${Kokkos_DIR} has ${Kokkos_VERSION}")
endif()

add_library(lockstep_kokkos INTERFACE)
set_target_properties(lockstep_kokkos PROPERTIES EXPORT_NAME detail_kokkos)
if(TARGET trilinos_kokkoscore)
  # Debian builds Kokkos as part of Trilinos, and its Kokkos::kokkos names a folder that is missing.
  cmake_path(NORMAL_PATH Kokkos_INCLUDE_DIRS)
  target_include_directories(lockstep_kokkos SYSTEM INTERFACE ${Kokkos_INCLUDE_DIRS})
  target_link_libraries(lockstep_kokkos INTERFACE trilinos_kokkoscore)
  get_target_property(LOCKSTEP_KOKKOS_TYPE trilinos_kokkoscore TYPE)
else()
  target_link_libraries(lockstep_kokkos INTERFACE Kokkos::kokkos)
  get_target_property(LOCKSTEP_KOKKOS_TYPE Kokkos::kokkoscore TYPE)
  get_target_property(LOCKSTEP_KOKKOS_OPTIONS Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
endif()

# The GPUs that Kokkos is compiled for, such as 90 or gfx942. Its flags name them in every version,
# and also where it is a part of the same project.
string(REGEX MATCHALL "sm_[0-9]+|gfx[0-9a-f]+" LOCKSTEP_KOKKOS_GPUS "${LOCKSTEP_KOKKOS_OPTIONS}")
list(TRANSFORM LOCKSTEP_KOKKOS_GPUS REPLACE "^sm_" "")
list(APPEND LOCKSTEP_KOKKOS_GPUS ${Kokkos_CUDA_ARCHITECTURES} ${Kokkos_HIP_ARCHITECTURES})
list(REMOVE_DUPLICATES LOCKSTEP_KOKKOS_GPUS)
