#pragma once

// The instructions of sm_90a that the integer product needs.

#include <cuda_runtime.h>

#include <cstdint>

namespace lockstep::detail::gpu::cuda {

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

__device__ __forceinline__ void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/// A barrier in shared memory that counts arrivals, and the bytes of bulk copies.
class Barrier {
 public:
  /// Others may use it after the next sync_cluster().
  __device__ void start(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1; fence.mbarrier_init.release.cluster;"
                 :
                 : "r"(address()), "r"(arrivals)
                 : "memory");
  }

  __device__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :
                 : "r"(address()), "r"(bytes)
                 : "memory");
  }

  /// At this barrier's twin in a block of the cluster.
  __device__ void arrive_in(unsigned block) {
    asm volatile(
        "{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
        "  mbarrier.arrive.shared::cluster.b64 _, [twin]; }"
        :
        : "r"(address()), "r"(block)
        : "memory");
  }

  /// Until the phase of this parity has ended. At the start, an odd one counts as ended.
  __device__ void await(unsigned parity) {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
        "  @!done bra again; }"
        :
        : "r"(address()), "r"(parity)
        : "memory");
  }

  __device__ void copy(void* shared, const void* global, int bytes) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
        :
        : "r"(shared_address(shared)), "l"(global), "r"(bytes), "r"(address())
        : "memory");
  }

  /// To the same place in each block of a mask, whose twin barriers count the bytes.
  __device__ void broadcast(void* shared, const void* global, int bytes, std::uint16_t blocks) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
        "  [%0], [%1], %2, [%3], %4;"
        :
        : "r"(shared_address(shared)), "l"(global), "r"(bytes), "r"(address()), "h"(blocks)
        : "memory");
  }

 private:
  [[nodiscard]] __device__ unsigned address() const { return shared_address(&state_); }

  std::uint64_t state_;
};

/// Describes lines of 128 swizzled bytes to the tensor cores. Adding 1 moves on by 16 bytes.
__device__ __forceinline__ std::uint64_t describe_lines(const void* shared) {
  constexpr std::uint64_t eight_lines = 1024 / 16;
  constexpr std::uint64_t swizzle_128 = 1;
  return (shared_address(shared) & 0x3ffff) / 16 | 1 << 16 | eight_lines << 32 | swizzle_128 << 62;
}

/// Four warps' 64 x 256 sums. Lane 4g + t of warp w holds, in sums[4j + 2h + e], the entry of line
/// 16w + 8h + g of the first operand and line 8j + 2t + e of the second.
struct IntegerTile {
  static constexpr int step_bytes = 32;

  std::uint32_t sums[128];

  static __device__ __forceinline__ void begin_group() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  }
  static __device__ __forceinline__ void end_group() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  }
  template <int Pending>
  static __device__ __forceinline__ void await_groups() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
  }

  /// Keeps the compiler from moving a use of the sums across this point.
  __device__ __forceinline__ void settle() {
#pragma unroll
    for (std::uint32_t& sum : sums) asm volatile("" : "+r"(sum)::"memory");
  }

  /// Starts the products of one step, which replace the sums unless it `adds`.
  __device__ __forceinline__ void multiply(std::uint64_t first, std::uint64_t second, bool adds) {
#define LOCKSTEP_4(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define LOCKSTEP_16(i) LOCKSTEP_4(i), LOCKSTEP_4(i + 4), LOCKSTEP_4(i + 8), LOCKSTEP_4(i + 12)
#define LOCKSTEP_64(i) LOCKSTEP_16(i), LOCKSTEP_16(i + 16), LOCKSTEP_16(i + 32), LOCKSTEP_16(i + 48)
#define LOCKSTEP_TEN(t)                                                                            \
  "%" #t "0, %" #t "1, %" #t "2, %" #t "3, %" #t "4, %" #t "5, %" #t "6, %" #t "7, %" #t "8, %" #t \
  "9, "
    // clang-format off
    asm volatile(
        "{ .reg .pred adds; setp.ne.b32 adds, %130, 0;"
        "  wgmma.mma_async.sync.aligned.m64n256k32.s32.u8.u8 {"
        LOCKSTEP_TEN() LOCKSTEP_TEN(1) LOCKSTEP_TEN(2) LOCKSTEP_TEN(3) LOCKSTEP_TEN(4)
        LOCKSTEP_TEN(5) LOCKSTEP_TEN(6) LOCKSTEP_TEN(7) LOCKSTEP_TEN(8) LOCKSTEP_TEN(9)
        LOCKSTEP_TEN(10) LOCKSTEP_TEN(11)
        "%120, %121, %122, %123, %124, %125, %126, %127}, %128, %129, adds; }"
        : LOCKSTEP_64(0), LOCKSTEP_64(64)
        : "l"(first), "l"(second), "r"(int{adds}));
    // clang-format on
#undef LOCKSTEP_TEN
#undef LOCKSTEP_64
#undef LOCKSTEP_16
#undef LOCKSTEP_4
  }
};

}  // namespace lockstep::detail::gpu::cuda
