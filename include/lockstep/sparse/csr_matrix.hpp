#pragma once

#include <cstdint>
#include <type_traits>

#include <lockstep/sparse/detail/structure.hpp>

namespace lockstep {

/// A sparse matrix in compressed rows, over Views that it shares with the caller. Row i has the
/// entries from row_offsets(i) up to row_offsets(i + 1), in any order. Indices count from 0.
///
/// The values may change between products. The offsets and columns must not: make a new matrix.
template <class Scalar, class MemorySpace, class Column = int, class Offset = int>
class CsrMatrix {
  static_assert(std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>,
                "lockstep::CsrMatrix: the values must be float or double");
  static_assert(std::is_integral_v<Column> && std::is_integral_v<Offset>,
                "lockstep::CsrMatrix: the offsets and columns must be integers");

 public:
  /// Of 0 x 0.
  CsrMatrix() = default;

  /// Checks every index, and throws Error for the first that is wrong. It waits for `space`.
  template <detail::ExecutionSpace Space, detail::ViewLike Offsets, detail::ViewLike Columns,
            detail::ViewLike Values>
  CsrMatrix(const Space& space, std::int64_t cols, const Offsets& row_offsets,
            const Columns& columns, const Values& values)
      : structure_{detail::as_vector(row_offsets), detail::as_vector(columns),
                   detail::as_vector(values)} {
    static_assert(detail::sparse::are_packed_vectors<Offsets, Columns, Values>,
                  "lockstep::CsrMatrix: the Views must be of rank 1, and not LayoutStride");
    static_assert(detail::can_access<Space, Values>,
                  "lockstep::CsrMatrix: the execution space cannot access the Views");
    structure_.analyse(space, cols);
  }

  [[nodiscard]] std::int64_t rows() const { return structure_.summary.rows; }
  [[nodiscard]] std::int64_t cols() const { return structure_.summary.cols; }
  [[nodiscard]] std::int64_t entries() const { return structure_.summary.entries; }

 private:
  friend struct detail::sparse::Access;

  detail::sparse::Structure<Scalar, MemorySpace, Column, Offset> structure_;
};

template <class Space, class Offsets, class Columns, class Values>
CsrMatrix(const Space&, std::int64_t, const Offsets&, const Columns&, const Values&)
    -> CsrMatrix<typename Values::non_const_value_type, typename Values::memory_space,
                 typename Columns::non_const_value_type, typename Offsets::non_const_value_type>;

}  // namespace lockstep
