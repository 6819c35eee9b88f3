#pragma once

// Triangular solves and LU with partial pivoting, written once above the engines. Arguments are
// not checked here.

#include <cstddef>

#include <lockstep/dense/detail/gemm_call.hpp>
#include <lockstep/dense/detail/lu/routines.hpp>

namespace lockstep::detail::lu {

/// The first pivots that are of no use, counted from 1, or 0 where there is none.
struct Faults {
  Index zero = 0;
  Index not_finite = 0;

  [[nodiscard]] Index first() const {
    return zero > 0 && not_finite > 0 ? lesser(zero, not_finite) : zero + not_finite;
  }
};

template <class T>
Triangle<T> under(Op op, Triangle<T> triangle) {
  triangle.conjugated = op == Op::conjugate_transpose;
  return transposes(op) ? triangle.transposed() : triangle;
}

template <class T>
class Solver {
 public:
  /// It can factor and inspect a matrix like `a`, and solve with any.
  explicit Solver(const Tools<T>& tools, const Footprint& a = {});

  /// B = alpha inverse(triangle) B, or alpha B inverse(triangle).
  void solve(bool from_left, const Triangle<T>& triangle, T alpha, const Matrix<T>& b) const;

  /// Waits for the queue.
  [[nodiscard]] Faults factor(const Matrix<T>& a, int* pivots) const;

  void solve_factored(Op op, const Matrix<const T>& factors, const int* pivots,
                      const Matrix<T>& b) const;

  /// Waits for the queue.
  [[nodiscard]] Faults inspect(const Matrix<const T>& factors) const;

  /// C -= A B
  void subtract(const Matrix<T>& c, const Matrix<const T>& a, const Matrix<const T>& b,
                bool conjugates_a = false) const {
    subtract(lane_, c, a, b, conjugates_a);
  }

  void swap(const Swaps<T>& swaps) const { swap(lane_, swaps); }

  [[nodiscard]] const Queue& queue() const { return lane_.queue; }

  void copy(const Matrix<T>& to, const Matrix<const T>& from) const;
  void scale(const Matrix<T>& matrix, T factor) const;

 private:
  class Factorisation;

  void subtract(const Lane& lane, const Matrix<T>& c, const Matrix<const T>& a,
                const Matrix<const T>& b, bool conjugates_a = false) const;
  void solve(const Lane& lane, const Triangle<T>& triangle, const Matrix<T>& b) const;
  void swap(const Lane& lane, const Swaps<T>& swaps) const;

  const RatedEngine<T>& products_;
  const Engine<T>& engine_;
  decltype(Tools<T>::rescue) rescue_;
  GemmOptions options_;
  Lane lane_;
  Widths widths_;
  std::size_t engines_bytes_;  ///< of the scratch; a copy of the diagonal follows them
  WorkspaceLease scratch_;
};

}  // namespace lockstep::detail::lu
