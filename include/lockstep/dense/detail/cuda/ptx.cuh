#pragma once

// The instructions and limits that differ between GPU generations.

#include <cuda_runtime.h>

#include <algorithm>

namespace lockstep::detail::gpu::cuda {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
inline constexpr bool has_fp64_tensor_cores = false;
#else
inline constexpr bool has_fp64_tensor_cores = true;
#endif

/// For launch bounds: as many of the wanted blocks as this generation's multiprocessor can hold.
constexpr int resident_blocks(int threads, int wanted) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
  return std::min({wanted, 2048 / threads, 32});
#elif __CUDA_ARCH__ > 800
  return std::min({wanted, 1536 / threads, 16});
#else
  return std::min({wanted, 1024 / threads, 16});
#endif
}

/// Starts a copy from global to shared memory, by a predicate and not a branch. Before sm_80 it is
/// an ordinary load and store.
template <int Bytes>
__device__ __forceinline__ void copy_async_if(bool wanted, void* shared, const void* global) {
#if __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  if constexpr (Bytes == 16) {
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.cg.shared.global [%0], [%1], 16; }"
        :
        : "r"(to), "l"(global), "r"(int{wanted})
        : "memory");
  } else {
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.ca.shared.global [%0], [%1], %3; }"
        :
        : "r"(to), "l"(global), "r"(int{wanted}), "n"(Bytes)
        : "memory");
  }
#else
  if (!wanted) return;
  memcpy(__builtin_assume_aligned(shared, Bytes), __builtin_assume_aligned(global, Bytes), Bytes);
#endif
}

/// Likewise, but it reads only the first `read` bytes, and writes zeros for the rest.
template <int Bytes>
__device__ __forceinline__ void copy_async_part_if(bool wanted, void* shared, const void* global,
                                                   int read) {
  if (!wanted) return;
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
               :
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(shared))), "l"(global),
                 "n"(Bytes), "r"(read)
               : "memory");
#else
#pragma unroll
  for (int word = 0; word < Bytes / 4; ++word) {
    static_cast<int*>(shared)[word] = 4 * word < read ? static_cast<const int*>(global)[word] : 0;
  }
#endif
}

/// Hidden from the optimiser, which would keep a register pair for each multiple of `bytes`.
__device__ __forceinline__ void advance(const char*& pointer, long long bytes) {
  asm("add.s64 %0, %0, %1;" : "+l"(pointer) : "l"(bytes));
}

/// Closes a group of this thread's copies.
__device__ __forceinline__ void commit_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Waits until at most `Pending` of this thread's latest groups are unfinished.
template <int Pending>
__device__ __forceinline__ void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

__device__ __forceinline__ void prefetch_to_l2(const void* global) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
}

__device__ __forceinline__ void add_in_l2(double* global, double value) {
  asm volatile("red.global.add.f64 [%0], %1;" ::"l"(global), "d"(value));
}

/// From sm_90 on, the stream's next kernel may start once every block has said this, if it was
/// launched to overlap. It must then await this kernel before it touches what this one writes.
__device__ __forceinline__ void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ __forceinline__ void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// One warp's C(16x8) += A(16x8) * B(8x8) on the FP64 tensor cores. Lane 4g + t holds
///   a[v] = A(g + 8 (v % 2), t + 4 (v / 2)),  b[v] = B(t + 4v, g),
///   c[v] = C(g + 8 (v / 2), 2t + v % 2).
__device__ __forceinline__ void mma_16x8x8(double (&c)[4], const double (&a)[4],
                                           const double (&b)[2]) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
  for (int v = 0; v < 4; ++v) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(c[v % 2 * 2]), "+d"(c[v % 2 * 2 + 1])
        : "d"(a[v]), "d"(b[v / 2]));
  }
#endif
}

}  // namespace lockstep::detail::gpu::cuda
