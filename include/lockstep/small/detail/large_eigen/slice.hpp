#pragma once

// Some matrices of a job, and the steps of the large eigensolver before and after their merges.

#include <lockstep/small/detail/large_eigen/workspace.hpp>

namespace lockstep::detail::small {

/// The matrices of a job from `first` on, with their workspace.
template <class T>
struct EigenSlice {
  EigenWorkspace<T> work;
  Stored<T> a;
  Stored<T> values;
  Stored<int> status;
  Stored<const int> sizes;
  bool is_lower;

  EigenSlice(const Job<T>& job, Index first, const EigenWorkspace<T>& arrays)
      : work(arrays),
        a(job.a().slice(first, work.count)),
        values(job.numbers[1].stored.slice(first, work.count)),
        status(job.status.slice(first, work.count)),
        sizes(job.sizes.slice(first, work.count)),
        is_lower(job.settings.is_lower) {}

  [[nodiscard]] LOCKSTEP_INLINE int order_of(Index matrix) const {
    return sizes.data == nullptr ? work.order : *sizes[matrix].data;
  }

  [[nodiscard]] LOCKSTEP_INLINE Operand<T, false> lower_triangle(Index matrix) const {
    const Matrix<T> own = (is_lower ? a : a.transposed())[matrix];
    return {own.data, order_of(matrix), order_of(matrix), own.strides.row, own.strides.col};
  }
};

/// Finds Gershgorin's bound, and uncouples the padding.
template <class T>
struct BoundNorm {
  EigenSlice<T> slice;

  LOCKSTEP_WHOLE void operator()(Index matrix, int /*only*/) const {
    const EigenWorkspace<T>& work = slice.work;
    const int n = slice.order_of(matrix);
    const T* const diagonal = work.diagonal + matrix * work.padded;
    T* const beside = work.beside + matrix * work.padded;
    work.summaries[matrix].norm = greatest_size<T>(Span<0>{0, n}, [&](int i) {
      return size_of(diagonal[i]) + size_of(beside[i]) + (i > 0 ? size_of(beside[i - 1]) : 0);
    });
    for (int i = n; i < work.padded; ++i) beside[i] = 0;
  }
};

/// Writes the leaves as dense matrices. Each tear takes its coupling from the two diagonal entries
/// beside it, and leaves a term of rank one.
template <class T>
struct TearLeaves {
  EigenSlice<T> slice;

  LOCKSTEP_WHOLE void operator()(Index matrix, int row) const {
    constexpr T padding = 4;  // above every eigenvalue, so that it stays last
    const EigenWorkspace<T>& work = slice.work;
    const int order = work.leaf_order();
    const int own = row % order;
    const Index at = matrix * work.padded + row;
    const T down = Scale<T>(work.summaries[matrix].norm).down;
    const T before = row > 0 ? work.beside[at - 1] * down : 0;
    const T after = work.beside[at] * down;
    const T torn = own == 0 ? before : own == order - 1 ? after : 0;
    const T diagonal = row < slice.order_of(matrix) ? work.diagonal[at] * down : padding;
    for (int j = 0; j < order; ++j) {
      work.vectors[at * order + j] = j == own       ? diagonal - size_of(torn)
                                     : j == own - 1 ? before
                                                    : 0;
    }
  }
};

/// Rows of T, where the reflectors V of a panel multiply to I - V T V^T. `products` has V^T V.
template <class Real, class T = PlainOf<Real>>
struct FormTriangles {
  EigenWorkspace<T> work;

  LOCKSTEP_WHOLE void operator()(Index panel, int first_row) const {
    const int width = work.panel;
    const int first = static_cast<int>(panel % work.panels()) * width;
    const T* const tau = work.tau + panel / work.panels() * work.padded + first;
    const T* const products = work.products + panel * width * width;
    T* const rows = work.triangles + panel * width * width + first_row;
    const Real row = indices_from<Real>(first_row);
    for (int j = 0; j < lesser(width, work.order - 1 - first); ++j) {
      Real sum = choose(row == j, Real(1), 0);
      for (int l = first_row; l < j; ++l) {
        sum -= load_adjacent<Real>(rows + Index{l} * width) * products[j * width + l];
      }
      store_adjacent(rows + Index{j} * width, Real(tau[j] * sum));
    }
  }
};

/// A line is a row of the caller's matrix or a column, whichever has its entries closer.
template <class T>
struct StoreVectors {
  EigenSlice<T> slice;

  LOCKSTEP_WHOLE void operator()(Index line, int entry) const {
    const EigenWorkspace<T>& work = slice.work;
    const Index matrix = line / work.order;
    const auto own = static_cast<int>(line % work.order);
    const bool by_rows = slice.a.steps.col < slice.a.steps.row;
    const int i = by_rows ? own : entry;
    const int j = by_rows ? entry : own;
    if (i >= slice.order_of(matrix) || j >= slice.order_of(matrix)) return;
    slice.a[matrix](i, j) = work.vectors[(matrix * work.padded + i) * work.padded + j];
  }
};

/// And the status, as `syev` returns it.
template <class T>
struct StoreValues {
  EigenSlice<T> slice;

  LOCKSTEP_WHOLE void operator()(Index matrix, int i) const {
    const EigenWorkspace<T>& work = slice.work;
    const int n = slice.order_of(matrix);
    const Summary<T> summary = work.summaries[matrix];
    const auto value = [&](int j) -> T {
      if (!is_finite(summary.greatest)) return NAN;
      return work.values[matrix * work.padded + j] * Scale<T>(summary.norm).up *
             Scale<T>(summary.greatest).up;
    };
    if (i < n) slice.values[matrix](i, 0) = value(i);
    if (i > 0) return;
    int status = 0;
    note_failure(status, n > 0 && !(is_finite(value(0)) && is_finite(value(n - 1))), 0);
    note_failure(status, summary.has_failed != 0, 1);
    for (int leaf = 0; leaf < work.leaves; ++leaf) {
      note_failure(status, work.leaf_status[matrix * work.leaves + leaf] != 0, 1);
    }
    *slice.status[matrix].data = status;
  }
};

}  // namespace lockstep::detail::small
