#pragma once

// Where a thread keeps its masks: beside its stack, so that assignment and helper functions need no
// argument for them. Once a kernel is inlined, the compiler holds them in registers.

#include <concepts>
#include <cstdint>

#include <lockstep/core/detail/halves.hpp>

namespace lockstep::detail {

/// Each thread's own T. On a GPU it starts undefined.
template <class T>
LOCKSTEP_INLINE T& per_thread() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  __shared__ T of_block[1024];
  return of_block[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)];
#else
  // In a shared library, any other model would call a function for each access. nvcc drops the
  // attribute from a thread_local, and `__thread` from a variable template.
  static __thread T own __attribute__((tls_model("initial-exec"))) = {};
  return own;
#endif
}

/// How many registers a value spans. As it is no integer, no store to a View can seem to change it.
enum class Registers : int { one = 1, two = 2, four = 4 };

/// The Truths of any type of lanes, so that a loop whose condition is plain can work on them too.
/// Only the registers in use are touched, one by one, which lets the compiler follow their values.
template <int Bytes>
class AnyTruths {
  using Vector = typename Register<std::int64_t, Bytes / 8>::Truths;

 public:
  LOCKSTEP_INLINE constexpr explicit AnyTruths(bool truth)
      : vectors_{all(truth), all(truth), all(truth), all(truth)} {}

  LOCKSTEP_INLINE void assign(const AnyTruths& other, Registers used) {
    vectors_[0] = other.vectors_[0];
    if (used > Registers::one) vectors_[1] = other.vectors_[1];
    if (used > Registers::two) vectors_[2] = other.vectors_[2];
    if (used > Registers::two) vectors_[3] = other.vectors_[3];
  }
  LOCKSTEP_INLINE void add(const AnyTruths& other, Registers used) {
    vectors_[0] |= other.vectors_[0];
    if (used > Registers::one) vectors_[1] |= other.vectors_[1];
    if (used > Registers::two) vectors_[2] |= other.vectors_[2];
    if (used > Registers::two) vectors_[3] |= other.vectors_[3];
  }
  LOCKSTEP_INLINE void clear(Registers used) { assign(AnyTruths(false), used); }

  template <class Truths, int First = 0>
  [[nodiscard]] LOCKSTEP_INLINE Truths get() const {
    if constexpr (is_halves<Truths>) {
      using Half = typename Truths::Half;
      return {get<Half, First>(), get<Half, First + sizeof(Half) / Bytes>()};
    } else if constexpr (sizeof(Truths) == Bytes) {
      return bit_cast<Truths>(Vector(vectors_[First]));
    } else {
      return vectors_[0][0] != 0;
    }
  }

  template <int First = 0, class Truths>
  LOCKSTEP_INLINE void set(const Truths& truths) {
    if constexpr (is_halves<Truths>) {
      set<First>(truths.low);
      set<First + sizeof(truths.low) / Bytes>(truths.high);
    } else if constexpr (sizeof(Truths) == Bytes) {
      vectors_[First] = bit_cast<Vector>(truths);
    } else {
      vectors_[0] = all(truths);
    }
  }

 private:
  LOCKSTEP_INLINE static constexpr Vector all(bool truth) { return Vector{} - (truth ? 1 : 0); }

  Vector vectors_[4];
};

/// With mask registers, they are the bits of one word.
template <>
class AnyTruths<64> {
 public:
  LOCKSTEP_INLINE constexpr explicit AnyTruths(bool truth) : bits_(truth ? ~0U : 0) {}

  LOCKSTEP_INLINE void assign(const AnyTruths& other, Registers /*used*/) { bits_ = other.bits_; }
  LOCKSTEP_INLINE void add(const AnyTruths& other, Registers /*used*/) { bits_ |= other.bits_; }
  LOCKSTEP_INLINE void clear(Registers /*used*/) { bits_ = 0; }

  template <std::same_as<unsigned> Bits>
  [[nodiscard]] LOCKSTEP_INLINE Bits get() const {
    return bits_;
  }
  LOCKSTEP_INLINE void set(unsigned bits) { bits_ = bits; }

 private:
  unsigned bits_;
};

/// A CPU thread's masks. Files with other vector sizes get their own.
template <int Bytes>
struct ThreadMasksOf {
  using Truths = AnyTruths<Bytes>;

  Truths assigning{true};  ///< the lanes that assignment changes: outside all branches, every one
  Truths parked{false};    ///< those that stay dead after their arm, as they have left an iteration
  unsigned dead_bits = 0;  ///< one for each lane that takes no part, spare ones included
  unsigned parked_bits = 0;
  int inspected_arms = 0;  ///< the open ones of a profile or a trace, which no jump may leave
  Registers used = Registers::one;

  LOCKSTEP_INLINE void assign(const ThreadMasksOf& other, Registers in_use) {
    used = in_use;
    assigning.assign(other.assigning, used);
    parked.assign(other.parked, used);
    dead_bits = other.dead_bits;
    parked_bits = other.parked_bits;
  }

  LOCKSTEP_INLINE void park_live_lanes() {
    parked.add(assigning, used);
    parked_bits |= ~dead_bits;
    assigning.clear(used);
    dead_bits = ~0U;
  }

  LOCKSTEP_INLINE void clear_parked() {
    parked.clear(used);
    parked_bits = 0;
  }
};
using ThreadMasks = ThreadMasksOf<simd_bytes>;

/// Hold this around kernels on a CPU: whatever follows them must find its own lanes live.
template <class Thread = ThreadMasks>
class MaskScope {
 public:
  MaskScope() = default;
  MaskScope(const MaskScope&) = delete;
  MaskScope& operator=(const MaskScope&) = delete;
  ~MaskScope() { per_thread<Thread>() = before_; }

 private:
  Thread before_ = per_thread<Thread>();
};

}  // namespace lockstep::detail
