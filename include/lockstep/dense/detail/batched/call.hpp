#pragma once

// A gemm_batched call with its Views reduced to pointers and strides, and the batch that it means.

#include <lockstep/dense/detail/batched/batch.hpp>
#include <lockstep/dense/detail/gemm_call.hpp>

namespace lockstep::detail::batched {

/// Matrices as the caller stores them. One that is shared counts as many, all in one place.
template <class T>
struct Stored {
  T* data;
  Index count;
  Index rows;
  Index cols;
  Steps steps;

  [[nodiscard]] Footprint footprint() const {
    return {data, sizeof(T), rows, steps.row, cols, steps.col, count, steps.matrix};
  }
  [[nodiscard]] LOCKSTEP_INLINE Stack<T> under(Op op) const {
    const Stack<T> stack{data, steps, op == Op::conjugate_transpose};
    return op == Op::none ? stack : stack.transposed();
  }
};

template <class T>
struct Call {
  const char* trans_a;
  const char* trans_b;
  T alpha;
  Stored<const T> a;
  Stored<const T> b;
  T beta;
  Stored<T> c;
};

/// Throws Error for any argument that is wrong.
CheckedGemm check(const char* trans_a, const char* trans_b, const Footprint& a, const Footprint& b,
                  const Footprint& c);

/// Checks a call, and applies its operations.
template <class T>
Batch<T> batch_of(const Call<T>& call) {
  const CheckedGemm checked =
      check(call.trans_a, call.trans_b, call.a.footprint(), call.b.footprint(), call.c.footprint());
  const Extents extents{call.c.count, checked.shape.m, checked.shape.n, checked.shape.k};
  Batch<T> batch{extents,
                 call.alpha,
                 call.a.under(checked.op_a),
                 call.b.under(checked.op_b),
                 call.beta,
                 call.c.under(Op::none)};
  if (extents.k == 0 || call.alpha == T(0)) {
    // The result is beta C, whatever A, B and alpha hold.
    batch.extents.k = 0;
    batch.alpha = T(0);
    batch.a = batch.b = Stack<const T>();
  }
  return batch.oriented();
}

}  // namespace lockstep::detail::batched
