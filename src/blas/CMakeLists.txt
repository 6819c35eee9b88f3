# The drop-in BLAS. It is always shared, so that it can be preloaded, and holds its own copy of the
# engines and of CUDA's runtime, so that it needs no Kokkos and clashes with nothing in a program.

add_library(lockstep_blas SHARED
  call.cpp exports.cpp gemm.cpp process.cpp products.cpp refusal.cpp settings.cpp solvers.cpp)
add_library(Lockstep::blas ALIAS lockstep_blas)
lockstep_joins_files(lockstep_blas)
lockstep_only_drives(lockstep_blas)

add_library(lockstep_without_kokkos STATIC ${LOCKSTEP_OBJECTS})
find_package(Threads REQUIRED)
target_link_libraries(lockstep_blas PRIVATE
  lockstep_internals lockstep_without_kokkos Threads::Threads ${LOCKSTEP_OPENMP_RUNTIME}
  ${LOCKSTEP_HIP_RUNTIME} ${CMAKE_DL_LIBS})
if(LOCKSTEP_HAS_CUDA)
  target_link_libraries(lockstep_blas PRIVATE CUDA::cudart_static)
endif()

# It cannot be unloaded, as threads keep workspaces whose destructor it holds.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(lockstep_blas PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(lockstep_blas PROPERTIES
  EXPORT_NAME blas SOVERSION 0 LINK_DEPENDS ${exports} LINKER_LANGUAGE CXX)
