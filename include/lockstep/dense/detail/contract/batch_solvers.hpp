#pragma once

// The leaves of the blocked solvers of a batch, for a back end that runs a whole batch at a time.

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/batch.hpp>

namespace lockstep::detail::batched {

/// Columns to be factored from their diagonal down, which is at (first, first) of each matrix. The
/// panel at 0 sets `status`, and a later one changes it only from 0.
template <class T>
struct Panel {
  Stored<T> a;
  int first;
  Stored<int> status;
  Stored<int> pivots = {};      ///< for LU, of the whole matrix
  Stored<const T> update = {};  ///< for Cholesky, what is still to be subtracted, if it has data
};

/// Exchanges row i with row pivots(i) - 1, for each i from `begin` up to `end`, or backwards.
template <class T>
struct RowSwaps {
  Stored<T> a;
  Stored<const int> pivots;
  int begin;
  int end;
  bool backwards = false;
};

template <class T>
struct LowerTriangles {
  Stored<const T> a;
  bool has_unit_diagonal;
  bool conjugated;
};

/// How a matrix holds two triangles that are to be solved with, the lower one first.
struct FactorForm {
  enum class Kind { lu, transposed_lu, cholesky };
  Kind kind = Kind::lu;
  bool conjugated = false;  ///< the lower triangle

  /// The unit diagonal goes with the pivots: before the lower triangle, or after the upper.
  [[nodiscard]] LOCKSTEP_INLINE bool is_lower_unit() const { return kind == Kind::lu; }
  [[nodiscard]] LOCKSTEP_INLINE bool is_upper_unit() const { return kind == Kind::transposed_lu; }
  [[nodiscard]] LOCKSTEP_INLINE bool is_upper_transposed() const { return kind == Kind::cholesky; }
  [[nodiscard]] LOCKSTEP_INLINE bool is_upper_conjugated() const {
    return conjugated != is_upper_transposed();
  }
};

template <class T>
struct FactoredSystems {
  Stored<const T> a;
  FactorForm form;
  Stored<const int> pivots;
  Stored<T> b;

  [[nodiscard]] LOCKSTEP_INLINE LowerTriangles<T> lower() const {
    return {a, form.is_lower_unit(), form.conjugated};
  }
  /// From its last entry, so it goes with b.upside_down().
  [[nodiscard]] LOCKSTEP_INLINE LowerTriangles<T> upper() const {
    return {(form.is_upper_transposed() ? a.transposed() : a).reversed(), form.is_upper_unit(),
            form.is_upper_conjugated()};
  }
};

/// Batches and extents are not empty. Kernels take any strides, but are slow if the matrices are
/// interleaved and of more than `width` rows.
template <class T>
struct SolverKernels {
  int width;       ///< of a panel, and the order of what substitute() takes
  int most_order;  ///< of a square panel
  int most_rows;   ///< of any other

  void (*factor_lu)(const Queue& queue, const Panel<T>& panel);
  void (*factor_cholesky)(const Queue& queue, const Panel<T>& square);
  void (*swap)(const Queue& queue, const RowSwaps<T>& swaps);
  void (*substitute)(const Queue& queue, const LowerTriangles<T>& lower, const Stored<T>& b);

  /// Reads the factors again for each right-hand side. The order is at most `most_rows`.
  void (*solve_vectors)(const Queue& queue, const FactoredSystems<T>& systems);

  /// Between an interleaved batch and another: all entries, or those from the diagonal down.
  void (*copy)(const Queue& queue, const Stored<T>& to, const Stored<const T>& from, bool is_lower);
};

}  // namespace lockstep::detail::batched
