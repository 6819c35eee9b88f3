#pragma once

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

/// The entries (i, j) with least <= i - j <= most: all of a matrix, or all on one side of a
/// diagonal.
struct Diagonals {
  static constexpr Index unbounded = Index{1} << 60;  // which no offset makes overflow

  Index least = -unbounded;
  Index most = unbounded;

  /// With the main diagonal.
  LOCKSTEP_INLINE static Diagonals triangle(bool is_lower) {
    return {is_lower ? 0 : -unbounded, is_lower ? unbounded : 0};
  }

  [[nodiscard]] LOCKSTEP_INLINE bool is_lower() const { return least > -unbounded / 2; }
  [[nodiscard]] LOCKSTEP_INLINE bool is_upper() const { return most < unbounded / 2; }
  [[nodiscard]] LOCKSTEP_INLINE bool is_whole() const { return !is_lower() && !is_upper(); }

  [[nodiscard]] LOCKSTEP_INLINE bool holds(Index i, Index j) const {
    return least <= i - j && i - j <= most;
  }

  // Whether it holds any, or all, of a block at the origin.
  [[nodiscard]] LOCKSTEP_INLINE bool meets(Index rows, Index cols) const {
    return least < rows && most > -cols;
  }
  [[nodiscard]] LOCKSTEP_INLINE bool covers(Index rows, Index cols) const {
    return least <= 1 - cols && most >= rows - 1;
  }

  /// The same entries, counted from (i, j).
  [[nodiscard]] LOCKSTEP_INLINE Diagonals from(Index i, Index j) const {
    return {least - (i - j), most - (i - j)};
  }
  [[nodiscard]] LOCKSTEP_INLINE Diagonals transposed() const { return {-most, -least}; }

  bool operator==(const Diagonals&) const = default;
};

}  // namespace lockstep::detail
