#pragma once

// Compiler differences, for code that back ends share and that therefore cannot use Kokkos's
// macros.

#if defined(__CUDACC__) || defined(__HIPCC__)
#define LOCKSTEP_ANYWHERE __host__ __device__ inline
#else
#define LOCKSTEP_ANYWHERE inline
#endif

// LOCKSTEP_INLINE forces inlining. LOCKSTEP_FLAT is for functions that lead to lambdas or to a
// user's code, and that are inlined by a caller with [[gnu::flatten]]. GCC would optimise a forced
// function before those that it calls, and so leave closures and expressions in memory.
#if !defined(__OPTIMIZE__) && !defined(__CUDA_ARCH__)
#define LOCKSTEP_INLINE LOCKSTEP_ANYWHERE
#else
#define LOCKSTEP_INLINE LOCKSTEP_ANYWHERE __attribute__((always_inline))
#endif

#if defined(__clang__) && defined(__OPTIMIZE__)
#define LOCKSTEP_FLAT LOCKSTEP_INLINE __attribute__((flatten))  // Clang flattens only one level
#elif defined(__CUDA_ARCH__)
#define LOCKSTEP_FLAT LOCKSTEP_INLINE
#else
#define LOCKSTEP_FLAT LOCKSTEP_ANYWHERE
#endif

// For a function into which all that it calls is inlined, so that its constants reach every loop.
#if LOCKSTEP_GPU_PASS || !defined(__OPTIMIZE__)
#define LOCKSTEP_WHOLE LOCKSTEP_INLINE
#else
#define LOCKSTEP_WHOLE LOCKSTEP_ANYWHERE __attribute__((flatten))
#endif

// LOCKSTEP_FLAT for a lambda, or for a function that only a CPU runs.
#if defined(__clang__) && defined(__OPTIMIZE__)
#define LOCKSTEP_FLAT_LINK __attribute__((flatten))
#else
#define LOCKSTEP_FLAT_LINK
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

// Keeps a loop from being unrolled, which GCC does not do unasked.
#if LOCKSTEP_GPU_PASS || defined(__clang__)
#define LOCKSTEP_KEEP_LOOP _Pragma("unroll 1")
#else
#define LOCKSTEP_KEEP_LOOP
#endif
