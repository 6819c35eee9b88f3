#pragma once

// The bits of real lanes. Constants have a zero low word wherever they can, so that a GPU works on
// the high word of a double alone.

#include <cstdint>
#include <limits>
#include <type_traits>

#include <lockstep/flow/detail/operators.hpp>

namespace lockstep::detail::math {

template <class Real>
inline constexpr bool is_double = sizeof(typename Real::Scalar) == 8;

template <class Real>
struct Format {
  using Scalar = typename Real::Scalar;
  using Word = std::make_unsigned_t<BitsOf<Scalar>>;

  static constexpr Word fraction_bits = std::numeric_limits<Scalar>::digits - 1;
  static constexpr Word fraction = (Word{1} << fraction_bits) - 1;
  static constexpr Word sign_position = 8 * sizeof(Word) - 1;
  static constexpr Word sign = Word{1} << sign_position;
  static constexpr Word bias = std::numeric_limits<Scalar>::max_exponent - 1;

  static constexpr Scalar smallest_normal = std::numeric_limits<Scalar>::min();
  static constexpr Scalar infinity = std::numeric_limits<Scalar>::infinity();
  static constexpr Scalar not_a_number = std::numeric_limits<Scalar>::quiet_NaN();
  /// From here to twice as much, the last bit of a number counts ones.
  static constexpr Scalar integers = Word{1} << fraction_bits;
  /// Adding this rounds a small number to an integer, which the sum's low bits then hold.
  static constexpr Scalar rounder = Scalar(1.5) * integers;
};

template <class Real>
using Bits = Like<Real, typename Format<Real>::Word>;

template <class Real>
LOCKSTEP_INLINE Bits<Real> to_bits(Real x) {
  return Bits<Real>::of(bit_cast<typename Bits<Real>::Values>(x.values));
}

template <class Real>
LOCKSTEP_INLINE Real from_bits(Bits<Real> bits) {
  return Real::of(bit_cast<typename Real::Values>(bits.values));
}

template <class Real>
LOCKSTEP_INLINE Real size_of(Real x) {
  return Arithmetic<Real>::abs(x);
}

/// x, negated where the top bit of `bits` is set.
template <class Real>
LOCKSTEP_INLINE Real flip_sign(Real x, Bits<Real> bits) {
  return from_bits<Real>(to_bits(x) ^ (bits & Format<Real>::sign));
}

template <class Real>
LOCKSTEP_INLINE Real copy_sign(Real size, Real sign) {
  return from_bits<Real>((to_bits(size) & ~Format<Real>::sign) |
                         (to_bits(sign) & Format<Real>::sign));
}

/// |x| < limit, for a limit with a zero low word. This spares a GPU's double-precision pipe.
template <class Real>
LOCKSTEP_INLINE typename Real::Condition is_within(Real x, typename Real::Scalar limit) {
  if constexpr (Real::width == 1 && is_double<Real>) {
    const auto high = static_cast<std::uint32_t>(bit_cast<std::uint64_t>(x.values) >> 32);
    return (high & 0x7fff'ffff) < bit_cast<std::uint64_t>(limit) >> 32;
  } else {
    return size_of(x) < limit;
  }
}

/// Whether to take a short way that gives the same bits wherever the condition holds.
template <class Condition>
LOCKSTEP_INLINE bool can_jump_on([[maybe_unused]] const Condition& condition) {
  if constexpr (Condition::Group::jumps) return condition.truths;
  if constexpr (!Condition::Group::jumps) return false;
}

/// The smaller of the two. NaN stays.
template <class Real>
LOCKSTEP_INLINE Real cap(Real x, typename Real::Scalar limit) {
  return Real::blend(x > limit, limit, x);
}

/// The nearest number in [-limit, limit]. NaN stays.
template <class Real>
LOCKSTEP_INLINE Real confine(Real x, typename Real::Scalar limit) {
  return Real::blend(size_of(x) > limit, copy_sign(Real(limit), x), x);
}

}  // namespace lockstep::detail::math
