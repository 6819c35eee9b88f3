# What needs no Kokkos stays out of its compiler wrapper, which is several times slower.
add_library(lockstep_plain OBJECT
  core/overlap.cpp
  core/version.cpp
  dense/batched_kernels.cpp
  dense/gemm_checks.cpp
  dense/machine_profile.cpp
  dense/profile_format.cpp
  dense/tuned_engines.cpp
  flow/comparison.cpp
  flow/equation.cpp
  flow/path_sort.cpp
  flow/profile_report.cpp
  flow/recorder.cpp
  flow/tape.cpp
  flow/transform_checks.cpp
  flow/tuner.cpp
  flow/tuner_registry.cpp
  fused/epilogue_checks.cpp
  kernels/material.cpp
  kernels/piecewise_checks.cpp)
target_include_directories(lockstep_plain PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(lockstep_plain PRIVATE LOCKSTEP_VERSION_STRING="${PROJECT_VERSION}")
target_link_libraries(lockstep_plain PRIVATE lockstep_backends)

add_library(lockstep
  $<TARGET_OBJECTS:lockstep_plain>
  core/workspace_lease.cpp
  dense/batched_instantiations.cpp
  dense/instantiations.cpp)
add_library(Lockstep::lockstep ALIAS lockstep)
target_compile_features(lockstep PUBLIC cxx_std_20)
target_include_directories(lockstep PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(lockstep PUBLIC lockstep_kokkos PRIVATE lockstep_backends)
