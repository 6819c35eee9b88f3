#pragma once

// The arithmetic of one Householder reflector, on any processor. It needs one sum over the rows,
// whose terms are scaled so that none overflows or underflows.

#include <cmath>
#include <type_traits>

#include <lockstep/dense/detail/contract/triangles.hpp>

namespace lockstep::detail::qr {

/// A power of two above the size of some numbers. It may lie outside of their type's range.
template <class Real>
struct Unit {
  using Level = BitsOf<Real>;
  static constexpr int fraction_bits = sizeof(Real) == 4 ? 23 : 52;
  static constexpr int bias = sizeof(Real) == 4 ? 127 : 1023;

  int exponent = 2 - bias - fraction_bits;

  /// The bits of its larger part's size, which are cheaper to compare than units.
  template <class T>
  LOCKSTEP_INLINE static Level level_of(T x) {
    if constexpr (is_complex<T>) {
      return level_of(x.re) > level_of(x.im) ? level_of(x.re) : level_of(x.im);
    } else {
      constexpr auto all_but_sign = static_cast<Level>(~std::make_unsigned_t<Level>{0} >> 1);
      return bit_cast<Level>(x) & all_but_sign;
    }
  }

  LOCKSTEP_INLINE static Unit above(Level level, int headroom) {
    const auto stored = static_cast<int>(level >> fraction_bits);
    if (stored > 0) return {stored - bias + 1 + headroom};
    const int leading_bit = (bit_cast<int>(static_cast<float>(level | 1)) >> 23) - 127;
    return {Unit{}.exponent + leading_bit + headroom};
  }

  [[nodiscard]] LOCKSTEP_INLINE Unit joined(Unit other) const {
    return exponent > other.exponent ? *this : other;
  }

  /// Two factors whose product is its inverse.
  struct Inverse {
    Real first;
    Real second;

    template <class T>
    LOCKSTEP_INLINE T operator()(T x) const {
      return scaled(T(second), scaled(T(first), x));
    }
  };
  [[nodiscard]] LOCKSTEP_INLINE Inverse inverse() const {
    return {power(-exponent / 2), power(exponent / 2 - exponent)};
  }

  /// Its ratio to one that is no smaller, or zero if that is subnormal.
  [[nodiscard]] LOCKSTEP_INLINE Real over(Unit larger) const {
    return power(exponent + bias > larger.exponent ? exponent - larger.exponent : -bias);
  }

 private:
  LOCKSTEP_INLINE static Real power(int of_two) {
    return bit_cast<Real>(static_cast<BitsOf<Real>>(of_two + bias) << fraction_bits);
  }
};

/// In bits. With so much, a column has about a length of 1 in its unit, or less, and its product
/// with another is no larger than that.
LOCKSTEP_INLINE int headroom_for(Index rows) {
  int bits = 0;
  for (; rows > 1; rows /= 4) ++bits;
  return bits;
}

/// Over some rows of the column x that is to become zero: with y = x / unit, y^H y, and y^H times
/// each of some columns.
template <class T, int Columns>
struct Dots {
  using Real = RealOf<T>;

  T with[Columns] = {};
  Real squares = 0;
  Unit<Real> unit = {};

  LOCKSTEP_INLINE void rescale(Unit<Real> larger) {
    const Real ratio = unit.over(larger);
    LOCKSTEP_UNROLL
    for (int c = 0; c < Columns; ++c) with[c] = scaled(T(ratio), with[c]);
    squares *= ratio * ratio;
    unit = larger;
  }

  LOCKSTEP_INLINE void add_row(T x, const T (&row)[Columns], int headroom) {
    const auto own = Unit<Real>::above(Unit<Real>::level_of(x), headroom);
    if (own.exponent > unit.exponent) rescale(own);
    const T y = conjugate_if(true, unit.inverse()(x));
    squares += square_of(y);
    LOCKSTEP_UNROLL
    for (int c = 0; c < Columns; ++c) with[c] = multiply_add(y, row[c], with[c]);
  }

  LOCKSTEP_INLINE void include(Dots other) {
    rescale(unit.joined(other.unit));
    other.rescale(unit);
    LOCKSTEP_UNROLL
    for (int c = 0; c < Columns; ++c) with[c] = with[c] + other.with[c];
    squares += other.squares;
  }
};

/// H = I - tau v v^H, for which H^H (alpha; x) = (beta; 0), as LAPACK's larfg chooses it. Below its
/// leading 1, v is factor * x / unit.
template <class T>
struct Reflector {
  using Real = RealOf<T>;

  T tau = T(0);
  T factor = T(0);
  Real beta;

  Reflector() = default;
  LOCKSTEP_INLINE Reflector(T alpha, Real squares, Unit<Real> unit) : beta(real_part(alpha)) {
    if (squares == 0 && alpha == T(beta)) return;
    const Unit<Real> common = unit.joined(Unit<Real>::above(Unit<Real>::level_of(alpha), 0));
    const Real ratio = unit.over(common);
    const T head = common.inverse()(alpha);
    const Real norm =
        std::copysign(std::sqrt(square_of(head) + squares * ratio * ratio), real_part(head));
    const T gap = head + T(norm);
    beta = Unit<Real>{-common.exponent}.inverse()(-norm);
    if constexpr (is_complex<T>) {
      tau = T(gap.re / norm, gap.im / norm);
      factor = scaled(T(ratio / square_of(gap)), conjugate_if(true, gap));
    } else {
      tau = gap / norm;
      factor = ratio / gap;
    }
  }

  /// v^H times a column, from its entry beside alpha and its sum in the Dots.
  [[nodiscard]] LOCKSTEP_INLINE T dot(T head, T with) const {
    return multiply_add(conjugate_if(true, factor), with, head);
  }

  /// The multiple of v that H^H subtracts from a column with this dot().
  [[nodiscard]] LOCKSTEP_INLINE T weight(T dot) const {
    return tau == T(0) ? T(0) : conjugate_if(true, tau) * dot;
  }
};

}  // namespace lockstep::detail::qr
