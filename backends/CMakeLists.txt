# The tuned engines. They share the engine interface with the library, and never see Kokkos.

include_directories(${PROJECT_SOURCE_DIR}/include)
add_library(lockstep_backends STATIC cpu/demand.cpp cpu/engines.cpp cpu/paths.cpp
  cpu/processor.cpp cpu/routes.cpp cpu/schedule.cpp cpu/summation.cpp)
target_include_directories(lockstep_backends INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lockstep_backends PRIVATE OpenMP::OpenMP_CXX)

# The engine's kernels fuse explicitly, so that all tiles round alike.
set_source_files_properties(cpu/kernels.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
set_source_files_properties(cpu/batched/multiply.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

function(lockstep_add_cpu_kernels isa)
  add_library(lockstep_cpu_${isa} OBJECT cpu/kernels.cpp cpu/batched/multiply.cpp)
  target_compile_definitions(lockstep_cpu_${isa} PRIVATE LOCKSTEP_ISA=${isa})
  target_compile_options(lockstep_cpu_${isa} PRIVATE ${ARGN})
  if(NOT LOCKSTEP_SANITIZE)
    # Also in a parent project that builds with -O2, or that sets no build type.
    target_compile_options(lockstep_cpu_${isa} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
  endif()
  target_sources(lockstep_backends PRIVATE $<TARGET_OBJECTS:lockstep_cpu_${isa}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  lockstep_add_cpu_kernels(neon)
else()
  lockstep_add_cpu_kernels(baseline)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  lockstep_add_cpu_kernels(avx2 -mavx2 -mfma)
  lockstep_add_cpu_kernels(avx512 -mavx512f -mfma)
endif()

if(LOCKSTEP_HAS_CUDA)
  target_sources(lockstep_backends PRIVATE
    cuda/batched/by_warps.cu cuda/batched/cut.cpp cuda/batched/multiply.cu cuda/batched/plan.cpp
    cuda/costs.cpp cuda/engines.cpp cuda/fma_gemm.cu cuda/launch.cpp cuda/passes.cu
    cuda/tensor_gemm.cu cuda/tiled_engine.cpp cuda/vector_gemm.cu)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # or it silently takes C++17
  endif()
  set_target_properties(lockstep_backends PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
  target_compile_definitions(lockstep_backends INTERFACE LOCKSTEP_HAS_CUDA)
  target_link_libraries(lockstep_backends PUBLIC CUDA::cudart)
endif()
