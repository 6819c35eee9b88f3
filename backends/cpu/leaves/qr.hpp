#pragma once

#include "cpu/leaves/kernels.hpp"
#include "cpu/simd.hpp"

namespace lockstep::cpu::leaves {

template <const IsaTable& Table, class T>
class ReflectorKernels {
  using S = Simd<Table, T>;
  using Vector = typename S::Vector;
  using Real = typename S::Real;
  using Unit = detail::qr::Unit<Real>;
  static constexpr int width = detail::qr::plain_width;

 public:
  static detail::qr::PlainDots<T> sum(const Matrix<T>& rows, Index k, int headroom) {
    const T* const x = &rows(0, k);
    detail::qr::PlainDots<T> dots{
        .unit = Unit::above(level_of(reinterpret_cast<const Real*>(x), rows.rows * S::parts),
                            headroom)};
    const auto in_units = dots.unit.inverse();
    const T* columns[width];
    for (int j = 0; j < width; ++j) columns[j] = &rows(0, lesser(j, rows.cols - 1));

    Vector squares{};
    Vector straight[width] = {};
    [[maybe_unused]] Vector crossed[width] = {};
    const auto add = [&](const auto& load) {
      const Vector y = load(x) * in_units.first * in_units.second;
      squares += y * y;
      LOCKSTEP_UNROLL
      for (int j = 0; j < width; ++j) {
        const Vector entries = load(columns[j]);
        straight[j] += y * entries;
        if constexpr (detail::is_complex<T>) crossed[j] += S::swapped(y) * entries;
      }
    };
    Index i = 0;
    for (; i + S::width <= rows.rows; i += S::width) {
      add([i](const T* column) { return S::load(column + i); });
    }
    if (i < rows.rows) {
      add([&](const T* column) { return S::load_or_zero(column + i, 1, rows.rows - i); });
    }

    dots.squares = total(squares);
    LOCKSTEP_UNROLL
    for (int j = 0; j < width; ++j) {
      dots.with[j] = T(total(straight[j]));
      if constexpr (detail::is_complex<T>) {
        dots.with[j].im = total(crossed[j] * S::alternate(-1, 1));
      }
    }
    return dots;
  }

  static void reflect(const Matrix<T>& rows, Index k, const detail::qr::Reflection<T>& reflection) {
    T* const __restrict v = &rows(0, k);
    const T factor = reflection.factor;
    const auto in_units = reflection.in_units;
    for (Index i = 0; i < rows.rows; ++i) v[i] = factor * in_units(v[i]);
    for (Index j = k + 1; j < rows.cols; ++j) {
      T* const __restrict column = &rows(0, j);
      const T weight = reflection.weights[j];
      for (Index i = 0; i < rows.rows; ++i) {
        column[i] = detail::lu::less_product(column[i], v[i], weight);
      }
    }
  }

 private:
  static auto level_of(const Real* x, Index count) {
    typename Unit::Level most = 0;
    for (Index i = 0; i < count; ++i) {
      most = Unit::level_of(x[i]) > most ? Unit::level_of(x[i]) : most;
    }
    return most;
  }

  LOCKSTEP_INLINE static Real total(Vector v) {
    Real sum = v[0];
    LOCKSTEP_UNROLL
    for (Index l = 1; l < S::lanes; ++l) sum += v[l];
    return sum;
  }
};

}  // namespace lockstep::cpu::leaves
