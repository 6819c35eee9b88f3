#pragma once

// Compiler differences, for code that back ends share and that therefore cannot use Kokkos's
// macros.

#if defined(__CUDACC__) || defined(__HIPCC__)
#define LOCKSTEP_INLINE __host__ __device__ inline __attribute__((always_inline))
#else
#define LOCKSTEP_INLINE inline __attribute__((always_inline))
#endif

// Set while the compiler generates GPU code.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define LOCKSTEP_GPU_PASS 1
#else
#define LOCKSTEP_GPU_PASS 0
#endif

// Fully unrolls a loop of constant length, which keeps the arrays that it indexes in registers.
#if LOCKSTEP_GPU_PASS || defined(__clang__)
#define LOCKSTEP_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define LOCKSTEP_UNROLL  // nvcc's front end rejects GCC's pragma
#else
#define LOCKSTEP_UNROLL _Pragma("GCC unroll 32")
#endif
