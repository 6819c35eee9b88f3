#pragma once

// What elimination does to single entries, on any processor.

#include <cmath>

#include <lockstep/dense/detail/scalar.hpp>

namespace lockstep::detail::lu {

/// As the BLAS ranks pivots: |re| + |im|.
template <class T>
LOCKSTEP_INLINE RealOf<T> size_of(T x) {
  if constexpr (is_complex<T>) {
    return size_of(x.re) + size_of(x.im);
  } else if constexpr (sizeof(T) == sizeof(float)) {
    return ::fabsf(x);
  } else {
    return ::fabs(x);
  }
}

/// Whether a size outranks another. NaN outranks all numbers, so that it surfaces as a pivot.
template <class Real>
LOCKSTEP_INLINE bool outranks(Real size, Real other) {
  return !(size <= other) & (other == other);  // NOLINT(misc-redundant-expression)
}

template <class T>
LOCKSTEP_INLINE bool is_finite(T x) {
  if constexpr (is_complex<T>) {
    return is_finite(x.re) && is_finite(x.im);
  } else {
    return size_of(x) < static_cast<T>(HUGE_VAL);
  }
}

/// std::swap, but callable on a GPU.
template <class T>
LOCKSTEP_INLINE void exchange(T& x, T& y) {
  const T former = x;
  x = y;
  y = former;
}

/// x - a * b, arranged so that every operation can fuse.
template <class T>
LOCKSTEP_INLINE T less_product(T x, T a, T b) {
  if constexpr (is_complex<T>) {
    return T(x.re - a.re * b.re + a.im * b.im, x.im - a.re * b.im - a.im * b.re);
  } else {
    return x - a * b;
  }
}

/// Divides by one number. A reciprocal would overflow for a subnormal pivot.
template <class T>
struct Divisor {
  T value;

  LOCKSTEP_INLINE explicit Divisor(T divisor) : value(divisor) {}
  LOCKSTEP_INLINE T operator()(T x) const { return x / value; }
};

/// Smith's method, which squares nothing. The inverse is `direction` / `scale`.
template <class Real>
struct Divisor<Complex<Real>> {
  Complex<Real> direction;
  Real scale;

  LOCKSTEP_INLINE explicit Divisor(Complex<Real> divisor) {
    const bool is_flat = size_of(divisor.re) >= size_of(divisor.im);
    const Real larger = is_flat ? divisor.re : divisor.im;
    const Real smaller = is_flat ? divisor.im : divisor.re;
    const Real ratio = smaller / larger;
    const Real unit = size_of(larger) > 1 ? Real(0.5) : Real(1);  // keeps sums from overflowing
    direction = Complex<Real>(unit * (is_flat ? 1 : ratio), unit * (is_flat ? -ratio : -1));
    scale = unit * larger + unit * smaller * ratio;
  }
  LOCKSTEP_INLINE Complex<Real> operator()(Complex<Real> x) const {
    const Complex<Real> turned = x * direction;
    return Complex<Real>(turned.re / scale, turned.im / scale);
  }
};

/// Below a pivot of zero the column is zero already, and stays so.
template <class T>
LOCKSTEP_INLINE Divisor<T> by_pivot(T pivot) {
  return Divisor<T>(pivot == T(0) ? T(1) : pivot);
}

}  // namespace lockstep::detail::lu
