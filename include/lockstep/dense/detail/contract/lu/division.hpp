#pragma once

// Quotients that overflow or underflow only if the result does, on any processor.

#include <cmath>

#include <lockstep/dense/detail/contract/lu/arithmetic.hpp>

namespace lockstep::detail::lu {

/// fraction * 2^exponent, which no product of a few numbers takes out of range.
struct ScaledDouble {
  double fraction;
  int exponent;

  LOCKSTEP_INLINE static ScaledDouble of(double x, int shift = 0) {
    constexpr int below_all = -(1 << 20);
    int exponent = 0;
    const double fraction = ::frexp(x, &exponent);
    return {fraction, x == 0 ? below_all : exponent + shift};
  }
  friend LOCKSTEP_INLINE ScaledDouble operator*(ScaledDouble a, ScaledDouble b) {
    return {a.fraction * b.fraction, a.exponent + b.exponent};
  }
  friend LOCKSTEP_INLINE ScaledDouble operator+(ScaledDouble a, ScaledDouble b) {
    const int top = a.exponent > b.exponent ? a.exponent : b.exponent;
    return of(::ldexp(a.fraction, a.exponent - top) + ::ldexp(b.fraction, b.exponent - top), top);
  }
  friend LOCKSTEP_INLINE double operator/(ScaledDouble a, ScaledDouble b) {
    return ::ldexp(a.fraction / b.fraction, a.exponent - b.exponent);
  }
};

/// The textbook's formula, for finite numbers of any sizes. It is slow, and rarely needed.
template <class Real>
[[gnu::noinline]] LOCKSTEP_ANYWHERE Complex<Real> unbounded_quotient(Complex<Real> x,
                                                                     Complex<Real> y) {
  const ScaledDouble a = ScaledDouble::of(x.re);
  const ScaledDouble b = ScaledDouble::of(x.im);
  const ScaledDouble c = ScaledDouble::of(y.re);
  const ScaledDouble d = ScaledDouble::of(y.im);
  const ScaledDouble norm = c * c + d * d;
  return Complex<Real>(static_cast<Real>((a * c + b * d) / norm),
                       static_cast<Real>((b * c + ScaledDouble::of(-x.re) * d) / norm));
}

/// Divides by one number. A reciprocal would overflow for a subnormal pivot.
template <class T>
struct Divisor {
  T value;

  LOCKSTEP_INLINE explicit Divisor(T divisor) : value(divisor) {}
  LOCKSTEP_INLINE T operator()(T x) const { return x / value; }
};

/// Smith's method, wherever that is safe. The inverse is `direction` / `scale`.
template <class Real>
struct Divisor<Complex<Real>> {
  using T = Complex<Real>;

  T value;
  T direction;
  Real scale;
  bool is_moderate;

  LOCKSTEP_INLINE explicit Divisor(T divisor) : value(divisor) {
    const bool is_flat = size_of(divisor.re) >= size_of(divisor.im);
    const Real larger = is_flat ? divisor.re : divisor.im;
    const Real smaller = is_flat ? divisor.im : divisor.re;
    const Real ratio = smaller / larger;
    direction = T(is_flat ? 1 : ratio, is_flat ? -ratio : -1);
    scale = larger + smaller * ratio;
    is_moderate = is_in_range(size_of(larger)) && (smaller == 0 || is_in_range(size_of(ratio)));
  }

  /// Whether by_smith(x) is accurate.
  [[nodiscard]] LOCKSTEP_INLINE bool suits(T x) const {
    const bool is_usual = is_in_range(size_of(x));
    const bool is_zero = size_of(x) == 0;
    return is_moderate & (is_usual | is_zero);  // with no branch, so that a loop is vectorised
  }
  [[nodiscard]] LOCKSTEP_INLINE T by_smith(T x) const {
    const T turned = x * direction;
    return T(turned.re / scale, turned.im / scale);
  }
  LOCKSTEP_INLINE T operator()(T x) const {
    if (suits(x) || !is_finite(x) || !is_finite(value)) return by_smith(x);
    return unbounded_quotient(x, value);
  }

 private:
  /// So that the product of two is a normal number.
  LOCKSTEP_INLINE static bool is_in_range(Real size) {
    constexpr auto most = static_cast<Real>(sizeof(Real) == 4 ? 0x1p60 : 0x1p500);
    return (size >= 1 / most) & (size <= most);
  }
};

/// Below a pivot of zero the column is zero already, and stays so.
template <class T>
LOCKSTEP_INLINE Divisor<T> by_pivot(T pivot) {
  return Divisor<T>(pivot == T(0) ? T(1) : pivot);
}

/// The unknown of a triangle's row. As in the reference BLAS, zero stays zero on any diagonal.
template <class T>
LOCKSTEP_INLINE T unknown_of(T side, const Divisor<T>& by_diagonal) {
  const T quotient = by_diagonal(side);
  return side == T(0) ? side : quotient;
}

}  // namespace lockstep::detail::lu
