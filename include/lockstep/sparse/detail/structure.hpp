#pragma once

// The one pass over a matrix's indices: it checks them, and notes what the products will need.

#include <string>
#include <type_traits>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/sparse/detail/checks.hpp>
#include <lockstep/sparse/detail/tiles.hpp>

namespace lockstep::detail::sparse {

template <class View>
Footprint footprint_of(const View& vector) {
  return {vector.data(), sizeof(typename View::value_type), static_cast<Index>(vector.extent(0)),
          stride_in(vector, 0)};
}

/// The greatest of measure(i) for i below `count`, and at least 0. It waits for `space`.
template <class Measure>
struct Greatest {
  Measure measure;

  KOKKOS_FUNCTION void operator()(Index i, Index& most) const {
    if (const Index own = measure(i); own > most) most = own;
  }

  template <class Space>
  [[nodiscard]] Index over(const Space& space, Index count) const {
    static const std::string label = "Lockstep::CsrMatrix::survey";
    Index most = 0;
    if (must_run_inline<Space>()) {
      run_inline(label, space, [&] {
        for (Index i = 0; i < count; ++i) (*this)(i, most);
      });
      return most;
    }
    const auto lock = lock_team_scratch();  // reductions share it
    Kokkos::parallel_reduce(label, range(space, count), *this, Kokkos::Max<Index>(most));
    wait_for(space);
    return most > 0 ? most : 0;
  }
};

template <class Offset>
struct RowLength {
  const Offset* offsets;
  KOKKOS_FUNCTION Index operator()(Index row) const { return offsets[row + 1] - offsets[row]; }
};

// A fault counts for its distance from the end, so that the greatest is the first.

template <class Offset>
struct DecreasingOffset {
  const Offset* offsets;
  Index rows;
  KOKKOS_FUNCTION Index operator()(Index row) const {
    return offsets[row + 1] < offsets[row] ? rows - row : 0;
  }
};

template <class Column>
struct ColumnOutOfRange {
  const Column* columns;
  MatrixSummary matrix;
  KOKKOS_FUNCTION Index operator()(Index entry) const {
    const auto column = static_cast<Index>(columns[entry]);
    return column < 0 || column >= matrix.cols ? matrix.entries - entry : 0;
  }
};

template <class Space, class Offset, class Column>
MatrixSummary survey(const Space& space, MatrixSummary matrix, const Offset* offsets,
                     const Column* columns) {
  const auto read = [&](const auto* index) { return static_cast<Index>(read_one(space, index)); };
  const Index rows = matrix.rows;
  check_end_offsets(read(offsets), read(offsets + rows), matrix);
  if (const Index fault = Greatest<DecreasingOffset<Offset>>{{offsets, rows}}.over(space, rows)) {
    const Index row = rows - fault;
    refuse_falling_offsets(row, read(offsets + row), read(offsets + row + 1));
  }
  const Greatest<ColumnOutOfRange<Column>> first_stray{{columns, matrix}};
  if (const Index fault = first_stray.over(space, matrix.entries)) {
    const Index entry = matrix.entries - fault;
    refuse_column(entry, read(columns + entry), matrix);
  }
  matrix.longest_row = Greatest<RowLength<Offset>>{{offsets}}.over(space, rows);
  return matrix;
}

template <class... Views>
inline constexpr bool are_packed_vectors =
    ((has_rank<Views, 1> && !std::is_same_v<typename Views::array_layout, Kokkos::LayoutStride>) &&
     ...);

struct Access {
  template <class Matrix>
  static const auto& structure_of(const Matrix& matrix) {
    return matrix.structure_;
  }
};

/// It shares the caller's Views.
template <class T, class Memory, class Column, class Offset>
struct Structure {
  Kokkos::View<const Offset*, Memory> offsets;
  Kokkos::View<const Column*, Memory> columns;
  Kokkos::View<const T*, Memory> values;
  MatrixSummary summary = {};
  Kokkos::View<Index*, Memory> first_rows = {};  ///< of the tiles

  [[nodiscard]] Footprints footprints() const {
    return {footprint_of(offsets), footprint_of(columns), footprint_of(values)};
  }

  template <class Space>
  void analyse(const Space& space, Index cols) {
    const Region region("Lockstep::CsrMatrix");
    refuse_capture(queue_of(space), "CsrMatrix");
    check_extents(cols, footprints());
    summary = {.cols = cols, .entries = static_cast<Index>(values.size())};
    if (offsets.size() == 0) return;  // as Kokkos Kernels stores a matrix without rows
    summary.rows = static_cast<Index>(offsets.size()) - 1;
    summary = survey(space, summary, offsets.data(), columns.data());

    const Index count = tile_count(summary) + 1;
    const std::string label = "Lockstep::CsrMatrix::tiles";
    first_rows = Kokkos::View<Index*, Memory>(
        Kokkos::view_alloc(space, Kokkos::WithoutInitializing, label), count);
    for_each_index(label, space, count,
                   FindFirstRows<Offset>{offsets.data(), summary.rows, first_rows.data()});
    wait_for(space);
  }
};

}  // namespace lockstep::detail::sparse
