# The drop-in BLAS. It is always shared, so that it can be preloaded, and holds its own copy of the
# engines and of CUDA's runtime, so that it needs no Kokkos and clashes with nothing in a program.

add_library(lockstep_blas_routines OBJECT
  call.cpp gemm.cpp integers.cpp lapack.cpp level3.cpp process.cpp products.cpp refusal.cpp
  settings.cpp)
target_link_libraries(lockstep_blas_routines PRIVATE lockstep_internals)
lockstep_joins_files(lockstep_blas_routines)
lockstep_only_drives(lockstep_blas_routines)

add_library(lockstep_without_kokkos STATIC ${LOCKSTEP_OBJECTS})

# `integer` is the type that the plain names, such as dgemm_, take.
function(lockstep_add_blas name integer)
  add_library(lockstep_${name} SHARED exports.cpp $<TARGET_OBJECTS:lockstep_blas_routines>)
  add_library(Lockstep::${name} ALIAS lockstep_${name})
  lockstep_only_drives(lockstep_${name})
  target_compile_definitions(lockstep_${name} PRIVATE LOCKSTEP_PLAIN_INTEGER=${integer})
  target_link_libraries(lockstep_${name} PRIVATE
    lockstep_internals lockstep_without_kokkos Threads::Threads ${LOCKSTEP_OPENMP_RUNTIME}
    ${LOCKSTEP_HIP_RUNTIME} ${CMAKE_DL_LIBS})
  if(LOCKSTEP_HAS_CUDA)
    target_link_libraries(lockstep_${name} PRIVATE CUDA::cudart_static)
  endif()

  # It cannot be unloaded, as threads keep workspaces whose destructor it holds.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(lockstep_${name} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
  set_target_properties(lockstep_${name} PROPERTIES
    EXPORT_NAME ${name} SOVERSION 0 LINK_DEPENDS ${exports} LINKER_LANGUAGE CXX)
endfunction()

lockstep_add_blas(blas std::int32_t)
lockstep_add_blas(blas64 std::int64_t)
