#pragma once

// Compiler differences, for code that back ends share and that therefore cannot use Kokkos's
// macros.

// Forced inlining gains nothing in a debug build, and would take minutes to compile.
#if defined(__OPTIMIZE__) || defined(__CUDA_ARCH__)
#define LOCKSTEP_FORCED __attribute__((always_inline))
#else
#define LOCKSTEP_FORCED
#endif

#if defined(__CUDACC__) || defined(__HIPCC__)
#define LOCKSTEP_INLINE __host__ __device__ inline LOCKSTEP_FORCED
#else
#define LOCKSTEP_INLINE inline LOCKSTEP_FORCED
#endif

// Set while the compiler generates GPU code.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define LOCKSTEP_GPU_PASS 1
#else
#define LOCKSTEP_GPU_PASS 0
#endif

// A statement that a kernel's code only reaches on a CPU, and that a GPU compiler would refuse. It
// stays visible as an unevaluated operand, so that what it names does not count as unused.
#if LOCKSTEP_GPU_PASS
#define LOCKSTEP_ON_HOST(...) static_cast<void>(sizeof((__VA_ARGS__, 0)))
#else
#define LOCKSTEP_ON_HOST(...) __VA_ARGS__
#endif

// Fully unrolls a loop of constant length, which keeps the arrays that it indexes in registers.
#if LOCKSTEP_GPU_PASS || defined(__clang__)
#define LOCKSTEP_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define LOCKSTEP_UNROLL  // nvcc's front end rejects GCC's pragma
#else
#define LOCKSTEP_UNROLL _Pragma("GCC unroll 32")
#endif
