#pragma once

#include "support/types.hpp"

namespace lockstep::perf {

enum class BatchRoutine { getrf, getrs, potrf, potrs, gels, syev, gtsv };

/// Systems of doubles in a device's memory, each with one right-hand side or a vector of
/// eigenvalues. A tridiagonal matrix has its diagonals in three columns, of which the first starts
/// with a zero and the last ends with one. Triangles are the lower ones.
struct SolverBatch {
  enum class Layout { right, left, columns };  ///< the last is LAPACK's, a matrix after another

  BatchRoutine routine;
  Layout layout;
  Index count;
  Index rows;
  Index cols;
  double* a = nullptr;
  double* b = nullptr;
  int* pivots = nullptr;  ///< `rows` for each system
  int* info = nullptr;

  /// Where entry (i, j) lies in an array with `width` columns for each system.
  [[nodiscard]] Index offset(Index system, Index i, Index j, Index width) const {
    if (layout == Layout::left) return system + count * (i + rows * j);
    return system * rows * width + (layout == Layout::right ? i * width + j : i + rows * j);
  }
  [[nodiscard]] double& entry(Index system, Index i, Index j) const {
    return a[offset(system, i, j, cols)];
  }
  [[nodiscard]] double& side(Index system, Index i) const { return b[offset(system, i, 0, 1)]; }
  [[nodiscard]] int& pivot(Index system, Index i) const { return pivots[offset(system, i, 0, 1)]; }

  [[nodiscard]] Index vector_entries() const { return count * rows; }

  /// In doubles. The four arrays lie one after another.
  [[nodiscard]] Index size() const {
    return vector_entries() * (cols + 1) + (vector_entries() + count + 1) / 2;
  }
  [[nodiscard]] SolverBatch at(void* memory) const {
    SolverBatch placed = *this;
    placed.a = static_cast<double*>(memory);
    placed.b = placed.a + vector_entries() * cols;
    placed.pivots = reinterpret_cast<int*>(placed.b + vector_entries());
    placed.info = placed.pivots + vector_entries();
    return placed;
  }
};

}  // namespace lockstep::perf
