#pragma once

// The arithmetic of one Householder reflector, on any processor. It needs one sum over the rows,
// whose terms are scaled so that none overflows or underflows.

#include <cmath>

#include <lockstep/dense/detail/contract/triangles.hpp>

namespace lockstep::detail::qr {

/// A power of two near the size of some numbers. It and its inverse are normal.
template <class Real>
struct Unit {
  static constexpr int fraction_bits = sizeof(Real) == 4 ? 23 : 52;
  static constexpr int dropped_bits = sizeof(Real) == 4 ? 0 : 32;
  static constexpr int bias = sizeof(Real) == 4 ? 127 : 1023;

  int exponent = 1;  ///< as it is stored

  template <class T>
  LOCKSTEP_INLINE static Unit of(T x) {
    return of_level(level_of(x));
  }

  /// The leading bits of its size, which are cheaper to compare than units.
  template <class T>
  LOCKSTEP_INLINE static int level_of(T x) {
    if constexpr (is_complex<T>) {
      return level_of(x.re) > level_of(x.im) ? level_of(x.re) : level_of(x.im);
    } else {
      return static_cast<int>(bit_cast<BitsOf<Real>>(x) >> dropped_bits) & 0x7FFF'FFFF;
    }
  }
  LOCKSTEP_INLINE static Unit of_level(int level) {
    const int stored = level >> (fraction_bits - dropped_bits);
    return {stored < 1 ? 1 : stored < 2 * bias ? stored : 2 * bias - 1};
  }

  [[nodiscard]] LOCKSTEP_INLINE Unit joined(Unit other) const {
    return exponent > other.exponent ? *this : other;
  }
  [[nodiscard]] LOCKSTEP_INLINE Real value() const { return power(exponent); }
  [[nodiscard]] LOCKSTEP_INLINE Real inverse() const { return power(2 * bias - exponent); }

  /// Its ratio to one that is no smaller, or zero if that is subnormal.
  [[nodiscard]] LOCKSTEP_INLINE Real over(Unit larger) const {
    return power(exponent + bias > larger.exponent ? exponent + bias - larger.exponent : 0);
  }

 private:
  LOCKSTEP_INLINE static Real power(int stored) {
    return bit_cast<Real>(static_cast<BitsOf<Real>>(stored) << fraction_bits);
  }
};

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

  LOCKSTEP_INLINE void add_row(T x, const T (&row)[Columns]) {
    if (const auto own = Unit<Real>::of(x); own.exponent > unit.exponent) rescale(own);
    const T y = conjugate_if(true, scaled(T(unit.inverse()), x));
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
    const Unit<Real> common = unit.joined(Unit<Real>::of(alpha));
    const Real ratio = unit.over(common);
    const T head = scaled(T(common.inverse()), alpha);
    const Real norm =
        std::copysign(std::sqrt(square_of(head) + squares * ratio * ratio), real_part(head));
    const T gap = head + T(norm);
    beta = -norm * common.value();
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
  [[nodiscard]] LOCKSTEP_INLINE T weight(T dot) const { return conjugate_if(true, tau) * dot; }
};

}  // namespace lockstep::detail::qr
