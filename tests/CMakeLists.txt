find_package(doctest REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# All that needs no Kokkos, so that it stays out of Kokkos's compiler wrapper.
add_library(lockstep_tests_plain OBJECT
  blas/process_test.cpp
  blas/products_test.cpp
  blas/solvers_test.cpp
  core/overlap_test.cpp
  core/workspace_test.cpp
  dense/cholesky_test.cpp
  dense/edge_cases_test.cpp
  dense/engines_test.cpp
  dense/device_set_test.cpp
  dense/level3_test.cpp
  dense/lu_failures_test.cpp
  dense/lu_test.cpp
  dense/machine_profile_test.cpp
  dense/offload_test.cpp
  dense/planner_test.cpp
  dense/qr_test.cpp
  dense/refinement_test.cpp
  dense/residue_arithmetic_test.cpp
  dense/residue_bound_test.cpp
  dense/residue_fallback_test.cpp
  dense/residues_test.cpp
  dense/routes_test.cpp
  dense/scaling_test.cpp
  dense/strassen_test.cpp
  flow/tuner_test.cpp
  examples/examples_test.cpp
  examples/manual_test.cpp
  hip/mfma_test.cpp
  hip/wavefront_model.cpp
  perf/checks_test.cpp
  perf/command_line_test.cpp
  perf/cores_test.cpp
  perf/matrix_market_test.cpp
  perf/npy_test.cpp
  perf/output_command_test.cpp
  perf/output_file_test.cpp
  perf/page_test.cpp
  perf/report_command_test.cpp
  perf/solvers_test.cpp
  perf/sparse_solve_test.cpp
  perf/stored_files_test.cpp
  perf/tuning_test.cpp
  small/cases.cpp
  small/lapack.cpp
  small/matrices.cpp
  small/verdicts.cpp
  support/batches.cpp
  support/main.cpp
  support/problems.cpp
  support/systems.cpp)
target_include_directories(lockstep_tests_plain PUBLIC .)
target_compile_options(lockstep_tests_plain PRIVATE -O1) # they only drive the library
set_source_files_properties(hip/mfma_test.cpp PROPERTIES COMPILE_OPTIONS -O0) # or 48 tiles unroll
target_compile_definitions(lockstep_tests_plain PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  $<$<BOOL:${LOCKSTEP_OPENMP}>:LOCKSTEP_HAS_OPENMP> $<$<BOOL:${LOCKSTEP_SANITIZE}>:LOCKSTEP_SANITIZED>)
lockstep_define_string(lockstep_tests_plain LOCKSTEP_SOURCE "${PROJECT_SOURCE_DIR}")
target_link_libraries(lockstep_tests_plain
  PUBLIC doctest::doctest lockstep_perf_plain PRIVATE nlohmann_json::nlohmann_json)

# Apart from the flow tests, which are compiled as a user's kernels would be.
add_library(lockstep_tests_dense OBJECT
  core/gpu_memory_test.cpp
  core/reproducible_sum_test.cpp
  dense/batched_huge_test.cpp
  dense/batched_test.cpp
  dense/dynamic_rank_test.cpp
  dense/gemm_in_kernel_test.cpp
  dense/gemm_test.cpp
  dense/level3_views_test.cpp
  dense/lu_batched_test.cpp
  dense/lu_ranges_test.cpp
  dense/lu_views_test.cpp
  dense/memory_limits_test.cpp
  dense/self_test_test.cpp
  kernels/references.cpp
  krylov/solvers_test.cpp
  small/batched_test.cpp
  small/large_eigen_test.cpp
  sparse/modes_test.cpp
  sparse/spmv_test.cpp
  support/engines.cpp
  vector/reductions_test.cpp
  vector/updates_test.cpp)
target_link_libraries(lockstep_tests_dense PRIVATE lockstep_tests_plain lockstep_perf)
target_compile_options(lockstep_tests_dense PRIVATE -O1)
lockstep_only_drives(lockstep_tests_dense)
# But this one holds the portable engine.
lockstep_may_be_captured(lockstep_tests_dense)
set_source_files_properties(support/engines.cpp PROPERTIES
  COMPILE_OPTIONS $<IF:$<BOOL:${LOCKSTEP_SANITIZE}>,-O1,-O3>)

# These instantiate every solver for many types, which -O3 would take three times as long to compile.
add_library(lockstep_tests_solvers OBJECT
  ode/accuracy_test.cpp
  ode/calls_test.cpp
  ode/sizes_test.cpp
  small/in_team_test.cpp
  small/in_thread_complex_test.cpp
  small/in_thread_test.cpp)
target_link_libraries(lockstep_tests_solvers PRIVATE lockstep_tests_plain lockstep_perf)
lockstep_is_not_hot(lockstep_tests_solvers) # first, as CMake drops a repeated -O0 for the sanitizers
lockstep_compiles_flow_kernels(lockstep_tests_solvers)

add_executable(lockstep_tests
  compare/report_test.cpp
  core/contexts_test.cpp
  core/tools_test.cpp
  flow/balancer_test.cpp
  flow/control_test.cpp
  flow/for_each_test.cpp
  flow/grid_test.cpp
  flow/integers_test.cpp
  flow/loop_test.cpp
  flow/math_test.cpp
  flow/memory_test.cpp
  flow/profile_test.cpp
  flow/random_test.cpp
  flow/reduction_test.cpp
  flow/reproducible_test.cpp
  flow/statements_test.cpp
  flow/transform_test.cpp
  flow/uniform_math_test.cpp
  flow/until_done_test.cpp
  flow/verify_test.cpp
  fused/epilogue_test.cpp
  kernels/exact_riemann_test.cpp
  kernels/functions_test.cpp
  kernels/hllc_test.cpp
  kernels/limiters_test.cpp
  kernels/neutron_step_test.cpp
  kernels/ranges_test.cpp
  kernels/solids_test.cpp
  ode/dual_test.cpp
  perf/simulation_test.cpp
  small/local_arrays_test.cpp)
target_link_libraries(lockstep_tests
  PRIVATE lockstep_tests_dense lockstep_tests_plain lockstep_tests_solvers lockstep_perf Lockstep::blas
          Threads::Threads)
lockstep_compiles_flow_kernels(lockstep_tests)
lockstep_joins_files(lockstep_tests_plain)
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP) # or each batch would keep one core for minutes
  lockstep_joins_files(lockstep_tests lockstep_tests_dense lockstep_tests_solvers)
endif()
add_executable(lockstep_free_memory core/free_memory.cpp)
target_link_libraries(lockstep_free_memory PRIVATE lockstep_internals Lockstep::lockstep)
add_dependencies(lockstep_tests lockstep_free_memory lockstep_tool lockstep_examples)

# Holds tests to so many threads for each process, and tells CTest, so that `ctest -j` fills the
# cores and no more. Some cases name more threads than that, so waiting threads sleep.
function(lockstep_tests_take processes threads)
  math(EXPR processors "${processes} * ${threads}")
  set_property(TEST ${ARGN} PROPERTY PROCESSORS ${processors})
  set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT
    OMP_NUM_THREADS=${threads} OPENBLAS_NUM_THREADS=${threads} OMP_WAIT_POLICY=passive)
endfunction()

# Registers doctest suites as `device`.`suite`. `flag` tells the test program what they need.
function(lockstep_add_suites device flag threads)
  foreach(suite IN LISTS ARGN)
    add_test(NAME ${device}.${suite} COMMAND lockstep_tests --test-suite=${suite} ${flag})
    set_tests_properties(${device}.${suite} PROPERTIES LABELS ${device} SKIP_RETURN_CODE 77 TIMEOUT 600
                         ENVIRONMENT LOCKSTEP_PROFILES=)
    lockstep_tests_take(1 ${threads} ${device}.${suite})
  endforeach()
endfunction()

# Three threads split the work unevenly, which finds more faults than two or four.
set(of_kokkos 1)
if(Kokkos_ENABLE_OPENMP)
  set(of_kokkos 3)
endif()

set(on_every_device
  balancer batched batched_huge batched_solvers control dynamic_rank edge_cases engines epilogue for_each functions gemm gemm_in_kernel grid hllc
  huge integers krylov level3_views limiters loop lu_batched lu_ranges lu_views math memory neutrons ode_accuracy ode_calls ode_sizes own_kernels random ranges reduction
  reproducible reproducible_sum riemann routes self_test small_arrays small_views solids spmv statements strassen tools transform uniform_math until_done
  vectors verify)
set(without_kokkos_kernels
  blas blas_process cholesky command_line level3 lu lu_failures offload qr refinement report_command
  residue_bound residue_fallback residues solver_commands tuning)
lockstep_add_suites(cpu "" ${of_kokkos} ${on_every_device} contexts guard_pages profile)
lockstep_add_suites(cpu "" 2 ${without_kokkos_kernels} cores output_command)
lockstep_add_suites(cpu "" 1
  checks dual_numbers files fit machine_profile manual mfma overlap page planner residue_arithmetic scaling simulation stored_files
  tuner workspace)
set_property(TEST cpu.cores APPEND PROPERTY ENVIRONMENT OMP_PROC_BIND=spread OMP_PLACES=threads)
lockstep_add_suites(gpu --gpu-kernels 1 ${on_every_device} gpu_memory graphs)
lockstep_add_suites(gpu --gpu 2 ${without_kokkos_kernels})
set_tests_properties(gpu.gpu_memory PROPERTIES RUN_SERIAL ON) # it takes the whole card
set_property(TEST gpu.blas APPEND PROPERTY ENVIRONMENT LOCKSTEP_BLAS_DEVICE=gpu)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  lockstep_add_suites(gpu --gpu 1 examples)
else()
  lockstep_add_suites(cpu "" ${of_kokkos} examples)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  foreach(feature IN ITEMS sse2 avx2 avx512f)
    add_executable(lockstep_flow_${feature} flow/instruction_sets.cpp)
    target_link_libraries(lockstep_flow_${feature} PRIVATE Lockstep::lockstep)
    target_compile_options(lockstep_flow_${feature} PRIVATE -m${feature})
    lockstep_is_not_hot(lockstep_flow_${feature})
    add_test(NAME cpu.flow_${feature} COMMAND lockstep_flow_${feature})
    set_tests_properties(cpu.flow_${feature} PROPERTIES LABELS cpu SKIP_RETURN_CODE 77)
  endforeach()
endif()

find_program(LOCKSTEP_PYTHON python3)
if(TARGET lockstep_chemistry AND LOCKSTEP_PYTHON AND NOT LOCKSTEP_SANITIZE) # where it takes minutes
  add_test(NAME examples.cantera
           COMMAND ${LOCKSTEP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/ode/cantera_test.py $<TARGET_FILE:lockstep_chemistry>)
  set_tests_properties(examples.cantera PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
                       ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${LOCKSTEP_CANTERA})
  lockstep_tests_take(1 1 examples.cantera)
endif()

add_subdirectory(blas)
if(LOCKSTEP_HAS_MPI)
  add_subdirectory(mpi)
endif()
include(compiler.cmake)
if(NOT LOCKSTEP_SANITIZE)
  add_subdirectory(package)
endif()
