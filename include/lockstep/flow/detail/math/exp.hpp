#pragma once

// exp(x) = 2^n exp(r), where x = n ln 2 + r and |r| <= ln 2 / 2.

#include <cstdint>
#include <type_traits>

#include <lockstep/flow/detail/math/fits.hpp>
#include <lockstep/flow/detail/math/ln2.hpp>

namespace lockstep::detail::math {

/// exp has overflowed or vanished well before this, and 2^(n / 2) is still a normal number.
template <class Real>
inline constexpr typename Real::Scalar exp_limit = Format<Real>::bias + 1;

/// The integer n nearest to x / ln 2.
template <class Real>
class ExpReduction {
 public:
  LOCKSTEP_INLINE explicit ExpReduction(Real x)
      : shifted_(mul_add(x, Ln2<Real>::inverse, Format<Real>::rounder)) {}

  [[nodiscard]] LOCKSTEP_INLINE Real n() const { return shifted_ - Format<Real>::rounder; }

  /// 2^n, which must be a normal number.
  [[nodiscard]] LOCKSTEP_INLINE Real power() const { return from_field(integer() + bias); }

  /// y 2^n. Two factors reach past overflow and underflow, and the first product is exact.
  [[nodiscard]] LOCKSTEP_INLINE Real scale(Real y) const {
    const Integer fields = integer() + 2 * bias;
    const Integer half = fields >> 1U;
    return y * from_field(half) * from_field(fields - half);
  }

  /// The same in one addition of integers, if the result is a normal number.
  [[nodiscard]] LOCKSTEP_INLINE Real shift(Real y) const {
    return from_bits<Real>(to_bits(y) + to_bits(from_field(integer())));
  }

 private:
  /// Only the low bits count, so a GPU need not carry into a second word.
  using Integer = std::conditional_t<Real::width == 1, Like<Real, std::uint32_t>, Bits<Real>>;
  static constexpr std::uint32_t bias = Format<Real>::bias;

  [[nodiscard]] LOCKSTEP_INLINE Integer integer() const { return Integer(to_bits(shifted_)); }
  LOCKSTEP_INLINE static Real from_field(Integer field) {
    return from_bits<Real>(Bits<Real>(field) << Format<Real>::fraction_bits);
  }

  Real shifted_;
};

/// exp(x.high + x.low), for |x.high| <= exp_limit and a small x.low.
template <class Real>
LOCKSTEP_INLINE Real exp_of_pair(Pair<Real> x) {
  const ExpReduction<Real> reduction(x.high);
  const Real r_high = mul_add(reduction.n(), -Ln2<Real>::high, x.high);
  const Real r_low = mul_add(reduction.n(), -Ln2<Real>::low, x.low);
  const Real r = r_high + r_low;
  const Real head = 1 + r_high;
  const Real lost = 1 - head + r_high;
  return reduction.scale(head + mul_add(r * r, exp_tail(r), lost + r_low));
}

template <class Real>
LOCKSTEP_INLINE Real exp(Real x) {
  if constexpr (fuses<Real>) {
    const bool is_moderate = can_jump_on(is_within(x, is_double<Real> ? 704 : 86));
    if (!is_moderate) x = confine(x, exp_limit<Real>);
    const ExpReduction<Real> reduction(x);
    const Real r =
        mul_add(reduction.n(), -Ln2<Real>::low, mul_add(reduction.n(), -Ln2<Real>::high, x));
    const Real y = mul_add(mul_add(exp_tail(r), r, 1), r, 1);
    return is_moderate ? reduction.shift(y) : reduction.scale(y);
  } else {
    return exp_of_pair<Real>({confine(x, exp_limit<Real>), -0.0});
  }
}

/// exp(x) = 2^n (1 + fraction), for any x.
template <class Real>
struct SplitExp {
  ExpReduction<Real> reduction;
  Real fraction;

  LOCKSTEP_INLINE explicit SplitExp(Real x) : reduction(confine(x, exp_limit<Real>)) {
    const Real r_high = mul_add(reduction.n(), -Ln2<Real>::high, confine(x, exp_limit<Real>));
    const Real r_low = reduction.n() * -Ln2<Real>::low;
    const Real r = r_high + r_low;
    fraction = r_high + mul_add(r * r, exp_tail(r), r_low);
  }

  /// For |x| <= 64.
  [[nodiscard]] LOCKSTEP_INLINE Real less_one() const {
    return mul_add(reduction.power(), fraction, reduction.power() - 1);
  }
  /// It stays finite a little longer than the whole.
  [[nodiscard]] LOCKSTEP_INLINE Real half() const {
    return reduction.scale(mul_add(fraction, 0.5, 0.5));
  }
};

template <class Real>
LOCKSTEP_INLINE Real expm1(Real x) {
  const SplitExp<Real> e(x);
  return copy_sign(Real::blend(is_within(x, 64), e.less_one(), 2 * e.half() - 1), x);
}

/// exp(x) - 1 for |x| <= 64. Its relative error grows with x, where tanh no longer minds.
template <class Real>
LOCKSTEP_INLINE Real bounded_expm1(Real x) {
  const ExpReduction<Real> reduction(x);
  Real reduced;
  if constexpr (fuses<Real>) {
    const Real r = mul_add(reduction.n(), -Ln2<Real>::whole, x);
    reduced = mul_add(r * r, exp_tail(r), r);
  } else {
    const Real r_high = x - reduction.n() * Ln2<Real>::high;
    const Real r_low = reduction.n() * -Ln2<Real>::low;
    const Real r = r_high + r_low;
    reduced = r_high + (r * r * exp_tail(r) + r_low);
  }
  return mul_add(reduction.power(), reduced, reduction.power() - 1);
}

}  // namespace lockstep::detail::math
