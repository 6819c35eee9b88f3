# What needs no Kokkos stays out of its compiler wrapper, which is several times slower.
add_library(lockstep_plain OBJECT
  contract/residue_basis.cpp
  core/argument_checks.cpp
  core/fork.cpp
  core/formatted.cpp
  core/host_pool.cpp
  core/overlap.cpp
  core/version.cpp
  core/workspace_lease.cpp
  dense/level3/checks.cpp
  dense/level3/gemm.cpp
  dense/residues/driver.cpp
  dense/residues/plan.cpp
  flow/comparison.cpp
  flow/equation.cpp
  flow/path_sort.cpp
  flow/profile_report.cpp
  flow/recorder.cpp
  flow/statements.cpp
  flow/tape.cpp
  flow/transform_checks.cpp
  flow/tuner.cpp
  flow/tuner_registry.cpp
  flow/until_done_checks.cpp
  flow/work_shares.cpp
  fused/epilogue_checks.cpp
  kernels/material.cpp
  kernels/piecewise_table.cpp
  krylov/checks.cpp
  krylov/hessenberg.cpp
  ode/checks.cpp
  registry/machine_profile.cpp
  registry/profile_format.cpp
  registry/registry.cpp
  registry/self_test.cpp
  sparse/checks.cpp
  sparse/planner.cpp
  vector/checks.cpp)
lockstep_define_string(lockstep_plain LOCKSTEP_VERSION_STRING "${PROJECT_VERSION}")
target_link_libraries(lockstep_plain PRIVATE lockstep_internals)
lockstep_has_no_kernels(lockstep_plain)
lockstep_joins_files(lockstep_plain)
set_target_properties(lockstep_plain PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
set_source_files_properties(core/formatted.cpp flow/recorder.cpp flow/tape.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
list(APPEND LOCKSTEP_OBJECTS $<TARGET_OBJECTS:lockstep_plain>)

# The algorithms that run threads of their own, and those above them.
add_library(lockstep_drivers OBJECT
  dense/batched/checks.cpp
  dense/batched/on_cpu.cpp
  dense/batched/staging.cpp
  dense/factor/checks.cpp
  dense/factor/cholesky.cpp
  dense/factor/cholesky_routines.cpp
  dense/factor/look_ahead.cpp
  dense/factor/lu.cpp
  dense/factor/lu_routines.cpp
  dense/factor/on_card.cpp
  dense/factor/orthogonal.cpp
  dense/factor/orthonormalize.cpp
  dense/factor/qr.cpp
  dense/factor/qr_routines.cpp
  dense/factor/refinement.cpp
  dense/level3/blocks.cpp
  dense/level3/products.cpp
  dense/level3/routines.cpp
  dense/level3/symmetric.cpp
  dense/level3/trmm.cpp
  dense/level3/trsm.cpp
  dense/offload/device_set.cpp
  dense/offload/device_state.cpp
  dense/offload/division.cpp
  dense/offload/gpu_link.cpp
  dense/offload/offload.cpp
  dense/offload/schedule.cpp
  dense/offload/scheduler.cpp
  dense/offload/workers.cpp)
target_link_libraries(lockstep_drivers PRIVATE lockstep_internals ${LOCKSTEP_OPENMP_RUNTIME})
lockstep_has_no_kernels(lockstep_drivers)
lockstep_joins_files(lockstep_drivers)
lockstep_only_drives(lockstep_drivers)
set_target_properties(lockstep_drivers PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
list(APPEND LOCKSTEP_OBJECTS $<TARGET_OBJECTS:lockstep_drivers>)

# The batched solvers, which the drop-in BLAS does not need.
add_library(lockstep_batches OBJECT
  small/blocked.cpp small/jobs.cpp small/least_squares.cpp small/on_cpu.cpp small/one_by_one.cpp)
target_link_libraries(lockstep_batches PRIVATE lockstep_internals)
lockstep_joins_files(lockstep_batches)
set(view_targets lockstep_batches)
lockstep_add_for_each_isa(lockstep_batches in_lanes
  small/in_lanes.cpp small/large_eigen.cpp small/pivoted_qr.cpp)
lockstep_joins_files(${in_lanes})
foreach(target IN LISTS in_lanes)
  target_compile_options(${target} PRIVATE -ffp-contract=fast)
  list(APPEND view_targets ${target})
endforeach()

# A CPU's passes over vectors, which must round alike on every processor.
add_library(lockstep_level1 OBJECT level1/dispatch.cpp)
target_link_libraries(lockstep_level1 PRIVATE lockstep_internals)
list(APPEND view_targets lockstep_level1)
lockstep_add_for_each_isa(lockstep_level1 view_targets level1/in_lanes.cpp)
set_source_files_properties(level1/in_lanes.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-fast-math;-ffp-contract=off;-fno-math-errno;-fno-trapping-math"
  COMPILE_DEFINITIONS LOCKSTEP_NOTHING_FUSES)
lockstep_only_drives(${view_targets})
list(TRANSFORM view_targets REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE view_objects)

add_library(lockstep_instantiations OBJECT
  dense/batched/instantiations.cpp dense/instantiations.cpp small/instantiations.cpp)
target_link_libraries(lockstep_instantiations PRIVATE lockstep_internals lockstep_kokkos)
lockstep_may_be_captured(lockstep_instantiations)

add_library(lockstep ${LOCKSTEP_OBJECTS} ${view_objects} $<TARGET_OBJECTS:lockstep_instantiations>)
add_library(Lockstep::lockstep ALIAS lockstep)
target_compile_features(lockstep PUBLIC cxx_std_20)
target_include_directories(lockstep PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(lockstep PRIVATE Threads::Threads  ${LOCKSTEP_OPENMP_RUNTIME} ${LOCKSTEP_HIP_RUNTIME})
if(BUILD_SHARED_LIBS AND LOCKSTEP_KOKKOS_TYPE STREQUAL "STATIC_LIBRARY")
  # The program supplies it. A second copy here would construct and destroy its globals twice.
  target_link_libraries(lockstep INTERFACE lockstep_kokkos)
else()
  target_link_libraries(lockstep PUBLIC lockstep_kokkos)
endif()
if(LOCKSTEP_HAS_CUDA)
  target_link_libraries(lockstep PRIVATE CUDA::cudart) # the copy that Kokkos uses
endif()
# Headers call into the library's detail, so a program is rebuilt for each version.
set_target_properties(lockstep PROPERTIES VERSION ${PROJECT_VERSION} LINKER_LANGUAGE CXX)

if(LOCKSTEP_HAS_MPI)
  add_subdirectory(mpi)
endif()
add_subdirectory(blas)

# What the tool may ask beyond the public API. Lockstep::compare holds processor.cpp.
if(LOCKSTEP_TOOL OR LOCKSTEP_TESTS)
  add_library(lockstep_inspect STATIC inspect/plans.cpp inspect/residues.cpp inspect/routines.cpp
    inspect/scaling.cpp)
  target_link_libraries(lockstep_inspect PRIVATE lockstep_internals)
  if(LOCKSTEP_HAS_MPI)
    target_sources(lockstep_inspect PRIVATE inspect/ranks.cpp)
    target_link_libraries(lockstep_inspect PRIVATE MPI::MPI_CXX)
  endif()
  lockstep_joins_files(lockstep_inspect)
  lockstep_only_drives(lockstep_inspect) # but not -O1, as the linker may take its copy of the planner
endif()
