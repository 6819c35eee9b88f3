find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# All that needs no Kokkos, so that it stays out of Kokkos's compiler wrapper.
add_library(lockstep_perf_plain OBJECT
  batched/gpu_runners.cpp
  batched/problem.cpp
  batched/workloads.cpp
  commands/compare.cpp
  commands/explain.cpp
  commands/explain_scaling.cpp
  commands/file_product.cpp
  commands/gemm.cpp
  commands/hpl.cpp
  commands/hpl_report.cpp
  commands/info.cpp
  commands/solve.cpp
  commands/stations.cpp
  commands/tune.cpp
  devices/bare_gpu.cpp
  files/hpl_dat.cpp
  files/matrix_file.cpp
  files/matrix_market.cpp
  files/npy.cpp
  files/output_file.cpp
  files/text_lines.cpp
  flow/functions_problems.cpp
  flow/gas_problems.cpp
  flow/gas_reference.cpp
  flow/neutrons_problems.cpp
  flow/problem.cpp
  flow/solids_problems.cpp
  flow/synthetic_problems.cpp
  peers/cblas.cpp
  report/json.cpp
  report/result.cpp
  report/summary.cpp
  report/table.cpp
  scaling/cards.cpp
  scaling/forecast.cpp
  scaling/plot.cpp
  solvers/linear_system.cpp
  solvers/residual.cpp
  solvers/workloads.cpp
  support/host.cpp
  support/host_matrix.cpp
  support/text.cpp
  support/timing.cpp
  tuning/calibration.cpp
  tuning/candidates.cpp
  tuning/fit.cpp
  tuning/residues.cpp
  workloads/distributed.cpp
  workloads/exact_product.cpp
  workloads/flow.cpp
  workloads/gemm.cpp
  workloads/hard_inputs.cpp
  workloads/host_gemm.cpp
  workloads/product_check.cpp
  workloads/race.cpp
  workloads/residues.cpp
  workloads/suite_cases.cpp
  workloads/vendors.cpp)
target_include_directories(lockstep_perf_plain PUBLIC .)
target_compile_definitions(lockstep_perf_plain PRIVATE LOCKSTEP_VENDOR_BLAS="${LOCKSTEP_VENDOR_BLAS}")
target_link_libraries(lockstep_perf_plain PUBLIC lockstep_internals
  PRIVATE nlohmann_json::nlohmann_json ${LOCKSTEP_OPENMP_RUNTIME} ${CMAKE_DL_LIBS})
if(LOCKSTEP_HAS_CUDA)
  target_sources(lockstep_perf_plain PRIVATE peers/cublas.cpp peers/cusolver.cpp)
  target_link_libraries(lockstep_perf_plain PRIVATE CUDA::cudart)
else()
  target_sources(lockstep_perf_plain PRIVATE peers/no_cublas.cpp)
endif()
if(LOCKSTEP_HAS_MPI)
  target_sources(lockstep_perf_plain PRIVATE peers/scalapack.cpp
    ranks/contests.cpp ranks/hpl.cpp ranks/rates.cpp ranks/spread_matrix.cpp ranks/world.cpp)
  target_link_libraries(lockstep_perf_plain PUBLIC MPI::MPI_CXX)
else()
  target_sources(lockstep_perf_plain PRIVATE ranks/no_mpi.cpp)
endif()
lockstep_joins_files(lockstep_perf_plain)

add_library(lockstep_perf STATIC
  batched/kokkos_runner.cpp
  devices/machine.cpp
  flow/functions_runners.cpp
  flow/gas_runners.cpp
  flow/neutrons_runners.cpp
  flow/solids_runners.cpp
  flow/synthetic_runners.cpp)
target_link_libraries(lockstep_perf PUBLIC lockstep_perf_plain $<TARGET_NAME_IF_EXISTS:lockstep_mpi> Lockstep::lockstep)
lockstep_compiles_flow_kernels(lockstep_perf)
if(LOCKSTEP_SANITIZE) # otherwise timed kernels are compiled as a user's would be
  lockstep_joins_files(lockstep_perf)
endif()

if(Kokkos_ENABLE_CUDA AND LOCKSTEP_HAS_CUDA)
  add_library(lockstep_lazy_cuda_driver OBJECT devices/lazy_cuda_driver.cpp)
  target_include_directories(lockstep_lazy_cuda_driver PRIVATE .)
  target_link_libraries(lockstep_lazy_cuda_driver PRIVATE CUDA::toolkit)
  target_link_libraries(lockstep_perf INTERFACE $<TARGET_OBJECTS:lockstep_lazy_cuda_driver>)
  target_link_options(lockstep_perf INTERFACE -Wl,--as-needed)
endif()

add_library(lockstep_main OBJECT main.cpp)
target_link_libraries(lockstep_main PRIVATE lockstep_perf_plain CLI11::CLI11)
target_compile_options(lockstep_main PRIVATE -O0) # a third of the time, and it only parses

add_executable(lockstep_tool $<TARGET_OBJECTS:lockstep_main>)
set_target_properties(lockstep_tool PROPERTIES OUTPUT_NAME lockstep)
target_link_libraries(lockstep_tool PRIVATE lockstep_perf)
