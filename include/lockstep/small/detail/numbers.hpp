#pragma once

// One vocabulary for plain numbers, complex numbers and flow's lanes. The algorithms choose by
// selection, so every lane gets the result that it would get alone.

#include <cmath>
#include <limits>
#include <type_traits>

#include <lockstep/dense/detail/contract/lu/division.hpp>
#include <lockstep/flow/detail/math/format.hpp>

namespace lockstep::detail::small {

/// A status, a pivot or a rank.
template <class Number>
using IntOf = Like<Number, int>;

/// A row that depends on the data. Lanes count in their own type, so that no mask is converted.
template <class Number>
using Position = std::conditional_t<is_lanes<Number>, Number, int>;

template <class Real>
inline constexpr auto epsilon = std::numeric_limits<Real>::epsilon();

template <class Real>
inline constexpr auto smallest_normal = std::numeric_limits<Real>::min();

/// float or double.
template <class Real>
using PlainOf = std::remove_const_t<decltype(epsilon<Real>)>;

/// `b` gives the type, unless it is a plain number beside lanes, or an int.
template <class Condition, class A, class B>
LOCKSTEP_INLINE auto choose(const Condition& condition, A a, B b) {
  if constexpr (is_mask<Condition>) {
    using Number = std::conditional_t<is_lanes<B>, B, A>;
    return Number::blend(condition, a, b);
  } else {
    using Number = std::conditional_t<std::is_same_v<B, int>, A, B>;
    return condition ? Number(a) : Number(b);
  }
}

/// Whether it holds in any live lane.
template <class Condition>
LOCKSTEP_INLINE bool anywhere(const Condition& condition) {
  if constexpr (is_mask<Condition>) {
    return any_lane(condition && live_lanes<typename Condition::Group>());
  } else {
    return condition;
  }
}

/// |re| + |im|
template <class Number>
LOCKSTEP_INLINE RealOf<Number> size_of(const Number& x) {
  if constexpr (is_lanes<Number>) return Arithmetic<Number>::abs(x);
  if constexpr (!is_lanes<Number>) return lu::size_of(x);
}

template <class Real>
LOCKSTEP_INLINE Real root_of(const Real& x) {
  if constexpr (is_lanes<Real>) return Arithmetic<Real>::sqrt(x);
  if constexpr (!is_lanes<Real>) return Register<Real, 1>::sqrt(x);
}

template <class Real>
LOCKSTEP_INLINE Real reciprocal_root_of(const Real& x) {
  if constexpr (is_lanes<Real>) return 1 / root_of(x);
  if constexpr (!is_lanes<Real>) return reciprocal_root(x);
}

/// `x` with the sign of `like`, for an `x` that is not negative.
template <class Real>
LOCKSTEP_INLINE Real signed_like(const Real& x, const Real& like) {
  return choose(like < 0, -x, x);
}

/// What pivots are compared by.
template <class Number>
LOCKSTEP_INLINE auto rank_as_pivot(const Number& x) {
  if constexpr (is_lanes<Number>) return size_of(x);
  if constexpr (!is_lanes<Number>) return lu::rank_as_pivot(x);
}

/// NaN outranks all numbers, so that it surfaces.
template <class Real>
LOCKSTEP_INLINE auto outranks(const Real& size, const Real& other) {
  if constexpr (is_lanes<Real>) return !(size <= other) && other == other;  // NOLINT(*-expression)
  if constexpr (std::is_integral_v<Real>) return size > other;
  if constexpr (std::is_floating_point_v<Real>) return lu::outranks(size, other);
}

template <class Real>
LOCKSTEP_INLINE Real greater_of(const Real& a, const Real& b) {
  return choose(outranks(a, b), a, b);
}

template <class Number>
LOCKSTEP_INLINE auto is_finite(const Number& x) {
  if constexpr (is_lanes<Number>) return size_of(x) < HUGE_VALF;
  if constexpr (!is_lanes<Number>) return lu::is_finite(x);
}

/// A status keeps the first column that failed, counted from 1.
template <class Int, class Condition>
LOCKSTEP_INLINE void note_failure(Int& status, const Condition& fails, int column) {
  status = choose(status == 0 && fails, column + 1, status);
}

template <class Number>
LOCKSTEP_INLINE auto is_bad_pivot(const Number& pivot) {
  return pivot == Number(0) || !is_finite(pivot);
}

/// Below a pivot of zero the column is zero already, and stays so.
template <class Number>
LOCKSTEP_INLINE lu::Divisor<Number> by_pivot(const Number& pivot) {
  return lu::Divisor<Number>(choose(pivot == Number(0), Number(1), pivot));
}

/// As in the reference BLAS, zero stays zero on any diagonal.
template <class Number>
LOCKSTEP_INLINE Number unknown_of(const Number& side, const Number& diagonal) {
  return choose(side == Number(0), side, lu::Divisor<Number>(diagonal)(side));
}

/// The exponent of a size, kept to where two to its power and the reciprocal are both normal.
template <class Real>
LOCKSTEP_INLINE auto exponent_of(const Real& size) {
  using Plain = PlainOf<Real>;
  constexpr int fraction_bits = std::numeric_limits<Plain>::digits - 1;
  constexpr int bias = std::numeric_limits<Plain>::max_exponent - 1;
  Like<Real, BitsOf<Plain>> bits;
  if constexpr (is_lanes<Real>) overwrite(bits, math::to_bits(size));
  if constexpr (!is_lanes<Real>) bits = bit_cast<BitsOf<Plain>>(size);
  const auto biased = (bits >> fraction_bits) & (2 * bias + 1);
  return choose(biased < 1, 1, choose(biased >= 2 * bias, 2 * bias - 1, biased)) - bias;
}

template <class Real, class Exponent>
LOCKSTEP_INLINE Real power_of_two(const Exponent& exponent) {
  using Limits = std::numeric_limits<PlainOf<Real>>;
  const auto bits = (exponent + (Limits::max_exponent - 1)) << (Limits::digits - 1);
  if constexpr (is_lanes<Real>) return math::from_bits<Real>(bits);
  if constexpr (!is_lanes<Real>) return bit_cast<Real>(static_cast<BitsOf<Real>>(bits));
}

/// Powers of two that bring a size near 1 and back, so that squares stay in range.
template <class Real>
struct Scale {
  Real down;
  Real up;

  LOCKSTEP_INLINE explicit Scale(const Real& size)
      : down(power_of_two<Real>(-exponent_of(size))), up(power_of_two<Real>(exponent_of(size))) {}
};

}  // namespace lockstep::detail::small
