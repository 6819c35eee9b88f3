#pragma once

// A true fused multiply-add on lanes, which GCC's vector extension lacks.

#include <cmath>

#include <lockstep/flow/detail/math/format.hpp>

namespace lockstep::detail::math {

#if LOCKSTEP_GPU_PASS || defined(__FMA__) || defined(__FP_FAST_FMA) || defined(__aarch64__)
inline constexpr bool machine_fuses = true;
#else
inline constexpr bool machine_fuses = false;
#endif

/// a * b + c with one rounding. Without `machine_fuses`, it calls the C library for each lane.
template <class Real>
LOCKSTEP_INLINE Real fused(Real a, Real b, Real c) noexcept {
  using Values = typename Real::Values;
  const Values x = a.values;
  const Values y = b.values;
  Values z = c.values;
  if constexpr (std::is_floating_point_v<Values>) {
    z = std::fma(x, y, z);
  } else if constexpr (is_halves<Values>) {
    using Half = Lanes<typename Real::Scalar, LaneGroup<typename Real::Scalar, Real::width / 2>>;
    z = {fused(Half::of(x.low), Half::of(y.low), Half::of(z.low)).values,
         fused(Half::of(x.high), Half::of(y.high), Half::of(z.high)).values};
#if defined(__clang__) && __clang_major__ >= 17 && !defined(__NVCC__)
  } else if constexpr (fits_register<Values>) {
    z = __builtin_elementwise_fma(x, y, z);
#elif defined(__FMA__) && !LOCKSTEP_GPU_PASS
  } else if constexpr (fits_register<Values>) {
    // Unlike assembly, these leave the compiler free to absorb a negation, a load or a copy.
    constexpr int bytes = sizeof(Values);
    if constexpr (bytes == 16 && is_double<Real>) z = __builtin_ia32_vfmaddpd(x, y, z);
    if constexpr (bytes == 16 && !is_double<Real>) z = __builtin_ia32_vfmaddps(x, y, z);
    if constexpr (bytes == 32 && is_double<Real>) z = __builtin_ia32_vfmaddpd256(x, y, z);
    if constexpr (bytes == 32 && !is_double<Real>) z = __builtin_ia32_vfmaddps256(x, y, z);
#if defined(__AVX512F__)
    constexpr int current_rounding = 4;
    if constexpr (bytes == 64 && is_double<Real>) {
      z = __builtin_ia32_vfmaddpd512_mask(x, y, z, 0xff, current_rounding);
    } else if constexpr (bytes == 64) {
      z = __builtin_ia32_vfmaddps512_mask(x, y, z, -1, current_rounding);
    }
#endif
#elif defined(__aarch64__) && !LOCKSTEP_GPU_PASS
  } else if constexpr (fits_register<Values>) {
    if constexpr (is_double<Real>) asm("fmla %0.2d, %1.2d, %2.2d" : "+w"(z) : "w"(x), "w"(y));
    if constexpr (!is_double<Real>) asm("fmla %0.4s, %1.4s, %2.4s" : "+w"(z) : "w"(x), "w"(y));
#endif
  } else {
    for (int lane = 0; lane < Real::width; ++lane) z[lane] = std::fma(x[lane], y[lane], z[lane]);
  }
  return Real::of(z);
}

}  // namespace lockstep::detail::math
