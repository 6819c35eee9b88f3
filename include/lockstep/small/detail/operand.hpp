#pragma once

#include <type_traits>

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail::small {

/// The indices from `begin` up to `end`. If `Most` is not 0, it bounds them, and loops are
/// unrolled.
template <int Most>
struct Span {
  int begin;
  int end;

  [[nodiscard]] LOCKSTEP_INLINE Span from(int first) const { return {first, end}; }
  [[nodiscard]] LOCKSTEP_INLINE Span before(int last) const {
    return {begin, last < end ? last : end};
  }
};

/// The most rows and columns that loops are unrolled for. A GPU's thread has 255 registers.
inline constexpr int most_unrolled = 8;

/// The same for the iterations and for column pivoting, which would take too long to compile.
inline constexpr int order_of_long_code = 4;

/// A matrix, or a vector as one column. `ByRows` says which loops are better inside. A local array
/// can only stay in registers if every loop over it is unrolled, which is what its bounds are for.
template <class T, bool ByRows = true, int MostRows = 0, int MostCols = 0, class Step = Index>
struct Operand {
  using Number = std::remove_const_t<T>;
  static constexpr bool by_rows = ByRows;
  static constexpr int most_rows = MostRows;
  static constexpr int most_cols = MostCols;

  T* data;
  int rows;
  int cols;
  Step row_step;
  Step col_step;

  LOCKSTEP_INLINE T& operator()(int i, int j = 0) const {
    return data[i * row_step + j * col_step];
  }

  [[nodiscard]] LOCKSTEP_INLINE Span<MostRows> down() const { return {0, rows}; }
  [[nodiscard]] LOCKSTEP_INLINE Span<MostCols> across() const { return {0, cols}; }

  [[nodiscard]] LOCKSTEP_INLINE Operand leading(int height, int width) const {
    return {data, height, width, row_step, col_step};
  }
  [[nodiscard]] LOCKSTEP_INLINE Operand<T, false, MostRows, 1, Step> column(int j) const {
    return {data + j * col_step, rows, 1, row_step, col_step};
  }
  [[nodiscard]] LOCKSTEP_INLINE Operand<T, !ByRows, MostCols, MostRows, Step> transposed() const {
    return {data, cols, rows, col_step, row_step};
  }
  [[nodiscard]] LOCKSTEP_INLINE auto row(int i) const { return transposed().column(i); }

  /// `count` entries of a vector.
  [[nodiscard]] LOCKSTEP_INLINE Operand part(int first, int count) const {
    return {data + first * row_step, count, cols, row_step, col_step};
  }

  /// With the last row first.
  [[nodiscard]] LOCKSTEP_INLINE Operand upside_down() const {
    return {rows > 0 ? data + (rows - 1) * row_step : data, rows, cols, -row_step, col_step};
  }

  /// With the last entry first, which makes an upper triangle a lower one.
  [[nodiscard]] LOCKSTEP_INLINE Operand reversed() const {
    return upside_down().transposed().upside_down().transposed();
  }

  /// Without bounds if it has more entries than a square of this order, which is too many to
  /// unroll.
  template <int Order>
  [[nodiscard]] LOCKSTEP_INLINE auto unrolled_to() const {
    constexpr bool keeps = Order > 0 && MostRows * MostCols <= Order * Order &&
                           MostRows <= most_unrolled && MostCols <= most_unrolled;
    using Result = Operand<T, ByRows, keeps ? MostRows : 0, keeps ? MostCols : 0, Step>;
    return Result{data, rows, cols, row_step, col_step};
  }
};

/// A local array as an operand.
template <class T, int Rows, int Cols>
LOCKSTEP_INLINE auto local(T (&array)[Rows][Cols]) {
  return Operand<T, true, Rows, Cols, int>{reinterpret_cast<T*>(&array), Rows, Cols, Cols, 1}
      .template unrolled_to<most_unrolled>();
}

}  // namespace lockstep::detail::small
