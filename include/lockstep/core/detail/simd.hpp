#pragma once

// The machine's registers, as flow/ needs them: a vector on a CPU, a single value on a GPU.

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <lockstep/core/detail/macros.hpp>

namespace lockstep::detail {

/// The widest vector that this file's compiler flags allow.
#if defined(__AVX512F__)
inline constexpr int simd_bytes = 64;
#elif defined(__AVX__)
inline constexpr int simd_bytes = 32;
#else
inline constexpr int simd_bytes = 16;
#endif

/// The signed integer of a real's size.
template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

template <class To, class From>
LOCKSTEP_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

/// condition ? a : b, in a form that a GPU compiler cannot turn back into a branch.
template <class Real>
LOCKSTEP_INLINE Real pick(bool condition, Real a, Real b) {
#if defined(__CUDA_ARCH__)
  const int flag = condition ? 1 : 0;
  if constexpr (std::is_same_v<Real, double>) {
    asm("{.reg .pred p; setp.ne.s32 p, %2, 0; selp.f64 %0, %0, %1, p;}"
        : "+d"(a)
        : "d"(b), "r"(flag));
    return a;
  } else if constexpr (std::is_same_v<Real, float>) {
    asm("{.reg .pred p; setp.ne.s32 p, %2, 0; selp.f32 %0, %0, %1, p;}"
        : "+f"(a)
        : "f"(b), "r"(flag));
    return a;
  } else
#endif
  {
    return condition ? a : b;
  }
}

/// `Width` values and one truth value for each. GPU compilers reject vector types, so they are
/// shown single values instead; code of a greater width never runs there.
template <class Real, int Width, bool IsVector = (Width > 1 && !LOCKSTEP_GPU_PASS)>
struct Register {
  using Values = Real;
  using Truths = bool;

  LOCKSTEP_INLINE static constexpr Values broadcast(Real value) { return value; }
  LOCKSTEP_INLINE static Values blend(Truths truths, Values a, Values b) {
    return pick(truths, a, b);
  }
  LOCKSTEP_INLINE static Values abs(Values x) { return std::fabs(x); }
  LOCKSTEP_INLINE static Values sqrt(Values x) { return std::sqrt(x); }
};

#if !LOCKSTEP_GPU_PASS
template <class Real, int Width>
struct Register<Real, Width, true> {
  // NOLINTBEGIN(modernize-use-using): GCC drops the attribute from an alias
  typedef Real Values __attribute__((vector_size(Width * sizeof(Real))));
  typedef BitsOf<Real> Truths __attribute__((vector_size(Width * sizeof(Real))));
  // NOLINTEND(modernize-use-using)

  LOCKSTEP_INLINE static constexpr Values broadcast(Real value) { return value - Values{}; }
  LOCKSTEP_INLINE static Values blend(Truths truths, Values a, Values b) {
    return truths < 0 ? a : b;
  }
  LOCKSTEP_INLINE static Values abs(Values x) {
    return bit_cast<Values>(bit_cast<Truths>(x) & ~bit_cast<BitsOf<Real>>(Real(-0.0)));
  }

  /// A loop over std::sqrt would not vectorise, because that function may set errno, and nvcc
  /// forbids intrinsics in code that it also compiles for the GPU.
  LOCKSTEP_INLINE static Values sqrt(Values x) {
    Values root = x;
#if defined(__AVX__)
    if constexpr (sizeof(Real) == 4) asm("vsqrtps %1, %0" : "=v"(root) : "v"(x));
    if constexpr (sizeof(Real) == 8) asm("vsqrtpd %1, %0" : "=v"(root) : "v"(x));
#elif defined(__x86_64__)
    if constexpr (sizeof(Real) == 4) asm("sqrtps %0, %0" : "+x"(root));
    if constexpr (sizeof(Real) == 8) asm("sqrtpd %0, %0" : "+x"(root));
#elif defined(__aarch64__)
    if constexpr (sizeof(Real) == 4) asm("fsqrt %0.4s, %1.4s" : "=w"(root) : "w"(x));
    if constexpr (sizeof(Real) == 8) asm("fsqrt %0.2d, %1.2d" : "=w"(root) : "w"(x));
#else
    for (int lane = 0; lane < Width; ++lane) root[lane] = std::sqrt(x[lane]);
#endif
    return root;
  }
};
#endif

}  // namespace lockstep::detail
