#pragma once

// The memory of the solvers, and what they do to blocks beside multiplying them. Arguments are not
// checked, and the work is queued.

#include <vector>

#include <lockstep/dense/detail/contract/leaf_engine.hpp>

#include "dense/level3/products.hpp"

namespace lockstep::detail {

/// A dense, column-major matrix whose columns start on 16 bytes, which engines read fastest.
template <class T>
struct Packed {
  Index rows;
  Index cols;

  [[nodiscard]] Index pitch() const { return round_up(rows, 16 / sizeof(T)); }
  [[nodiscard]] Index bytes() const {
    return round_up(pitch() * cols * Index{sizeof(T)}, WorkspaceLease::alignment);
  }
  /// Moves `free` past it.
  Matrix<T> take(std::byte*& free) const {
    T* const data = reinterpret_cast<T*>(free);
    free += bytes();
    return {data, rows, cols, {1, pitch()}};
  }
};

/// Most of a routine's products are too small for a GPU, whatever the caller has asked for.
template <class T>
Context<T> for_many_products(Context<T> context) {
  Offload::When& when = context.options.offload.when;
  if (when == Offload::always && context.is_on_host()) when = Offload::if_faster;
  return context;
}

/// A Context with the scratch memory that the leaf kernels need, to factor a matrix like `a` and
/// to solve with any. Copies of its base use the same memory.
template <class T>
class SolverContext : public Context<T> {
 public:
  explicit SolverContext(const Context<T>& callers, const Footprint& a = {}, Index spare_bytes = 0);

  /// For the algorithm itself.
  [[nodiscard]] std::byte* spare() const { return lease_.data() + leaf_bytes_ + diagonal_bytes_; }

  /// A copy on the host, of no more entries than the diagonal of `a` has. Waits for the queue.
  [[nodiscard]] std::vector<T> fetch(const Matrix<const T>& column) const;

 private:
  Index leaf_bytes_;
  Index diagonal_bytes_;
  WorkspaceLease lease_;
};

/// As a column.
template <class T>
Matrix<T> diagonal_of(const Matrix<T>& a) {
  return {a.data, lesser(a.rows, a.cols), 1, {a.strides.offset(1, 1), 0}};
}

template <class T>
void run_pass(const Context<T>& context, const std::type_identity_t<Pass<T>>& pass) {
  context.backend->leaves->run(context.queue, pass);
}

template <class T>
void copy_block(const Context<T>& context, const Matrix<T>& to, const OperandOf<T>& from);

template <class T>
void scale_block(const Context<T>& context, const Matrix<T>& matrix, T factor);

/// Ones on the diagonal, and zeros elsewhere.
template <class T>
void set_identity(const Context<T>& context, const Matrix<T>& matrix) {
  if (matrix.rows == 0 || matrix.cols == 0) return;
  scale_block(context, matrix, T(0));
  run_pass(context, RealDiagonal<T>{matrix, 0, 1});
}

/// About half, in whole units, so that every part starts where the kernels like it to.
inline Index first_half(Index extent, Index unit) { return ceil_div(extent, 2 * unit) * unit; }

}  // namespace lockstep::detail
