# The tuned engines. They share the engine interface with the library, and never see Kokkos.

# What any file of the project may include, beyond the public headers.
add_library(lockstep_internals INTERFACE)
target_include_directories(lockstep_internals INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
# Only the headers: see src/core/formatted.hpp.
target_include_directories(lockstep_internals SYSTEM INTERFACE
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)

# These objects go both into the library and into the drop-in BLAS.
set(objects "")
macro(lockstep_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE lockstep_internals)
  list(APPEND objects $<TARGET_OBJECTS:${target}>)
endmacro()

lockstep_add_objects(lockstep_cpu cpu/backend.cpp cpu/demand.cpp cpu/leaves/engine.cpp cpu/paths.cpp
  cpu/processor.cpp cpu/residues.cpp cpu/routes.cpp cpu/schedule.cpp cpu/summation.cpp)
target_link_libraries(lockstep_cpu PRIVATE ${LOCKSTEP_OPENMP_RUNTIME})
lockstep_joins_files(lockstep_cpu)
lockstep_has_no_kernels(lockstep_cpu)

# The engine's kernels fuse explicitly, so that all tiles round alike.
set_source_files_properties(cpu/kernels.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
set_source_files_properties(cpu/batched/multiply.cpp cpu/leaves/kernels.cpp
  PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# Builds the sources once for each instruction set, in targets whose names it appends to `targets`.
function(lockstep_add_for_each_isa name targets)
  set(flags_of_avx2 -mavx2 -mfma)
  set(flags_of_avx512 -mavx512f -mfma)
  set(isas baseline)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(isas neon)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    list(APPEND isas avx2 avx512)
  endif()
  foreach(isa IN LISTS isas)
    set(target ${name}_${isa})
    add_library(${target} OBJECT ${ARGN})
    target_link_libraries(${target} PRIVATE lockstep_internals)
    target_compile_definitions(${target} PRIVATE LOCKSTEP_ISA=${isa})
    target_compile_options(${target} PRIVATE ${flags_of_${isa}})
    if(NOT LOCKSTEP_SANITIZE)
      # Also in a parent project that builds with -O2, or that sets no build type.
      target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
    elseif(flags_of_${isa})
      # These take most of the compiler's time, and the baseline's copy of the same source has them.
      target_compile_options(${target} PRIVATE -fno-sanitize=pointer-overflow,null,object-size,alignment)
    endif()
    list(APPEND ${targets} ${target})
  endforeach()
  set(${targets} ${${targets}} PARENT_SCOPE)
endfunction()

lockstep_add_for_each_isa(lockstep_cpu cpu_kernels cpu/kernels.cpp cpu/batched/multiply.cpp cpu/leaves/kernels.cpp)
foreach(target IN LISTS cpu_kernels)
  list(APPEND objects $<TARGET_OBJECTS:${target}>)
endforeach()

set(shared_kernels gpu/leaf_passes.cu gpu/passes.cu gpu/vector_gemm.cu)
set(shared_host_code gpu/costs.cpp gpu/runtime.cpp gpu/tiled_engine.cpp
  gpu/workspace.cpp)
if(LOCKSTEP_HAS_CUDA)
  lockstep_add_objects(lockstep_gpu_kernels ${shared_kernels}
    cuda/batched/by_warps.cu cuda/batched/multiply.cu cuda/batched/solvers.cu cuda/fma_gemm.cu
    cuda/leaves/cholesky.cu cuda/leaves/lu.cu cuda/leaves/qr.cu cuda/leaves/substitution.cu cuda/leaves/swaps.cu cuda/residues/by_warps.cu
    cuda/tensor_gemm.cu gpu/residues/encode.cu gpu/residues/rebuild.cu gpu/residues/steps.cu gpu/residues/survey.cu)
  lockstep_add_objects(lockstep_gpu ${shared_host_code}
    cuda/backend.cpp cuda/batched/block_tiling.cpp cuda/batched/by_tiles.cpp cuda/batched/plan.cpp
    cuda/device_pool.cpp cuda/launch.cpp cuda/leaves/engine.cpp cuda/memory_pool.cpp cuda/residues/engine.cpp)
  lockstep_add_objects(lockstep_hopper_kernels cuda/residues/by_warp_groups.cu)
  set_target_properties(lockstep_hopper_kernels PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(lockstep_hopper_kernels PRIVATE -gencode=arch=compute_90a,code=sm_90a)
  set_target_properties(lockstep_gpu_kernels lockstep_hopper_kernels PROPERTIES
    CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
  list(JOIN CMAKE_CUDA_ARCHITECTURES "," architectures)
  lockstep_define_string(lockstep_gpu LOCKSTEP_CUDA_ARCHITECTURES "${architectures}")
  target_compile_definitions(lockstep_internals INTERFACE LOCKSTEP_HAS_CUDA)
  target_include_directories(lockstep_internals SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
elseif(LOCKSTEP_HAS_HIP)
  lockstep_add_objects(lockstep_gpu_kernels ${shared_kernels} hip/mfma_gemm.cu)
  lockstep_add_objects(lockstep_gpu ${shared_host_code} hip/backend.cpp hip/launch.cpp hip/memory_pool.cpp)
  set_source_files_properties(${shared_kernels} hip/mfma_gemm.cu PROPERTIES LANGUAGE HIP)
  set_target_properties(lockstep_gpu_kernels PROPERTIES HIP_STANDARD 20 HIP_EXTENSIONS OFF)
  list(JOIN CMAKE_HIP_ARCHITECTURES "," architectures)
  lockstep_define_string(lockstep_gpu LOCKSTEP_HIP_ARCHITECTURES "${architectures}")
  target_compile_definitions(lockstep_gpu PRIVATE LOCKSTEP_HAS_HIP __HIP_PLATFORM_AMD__)
  target_include_directories(lockstep_gpu SYSTEM PRIVATE ${LOCKSTEP_HIP_INCLUDE_DIR})
else()
  lockstep_add_objects(lockstep_gpu gpu/absent.cpp)
endif()
lockstep_joins_files(lockstep_gpu)
set_target_properties(lockstep_gpu PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
lockstep_only_drives(lockstep_gpu)

set(LOCKSTEP_OBJECTS ${objects} PARENT_SCOPE)
