#pragma once

// Batched calls with their Views reduced to pointers and strides, and the checks on them.

#include <lockstep/dense/detail/contract/batch.hpp>
#include <lockstep/dense/detail/level3/gemm_call.hpp>

namespace lockstep::detail::batched {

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

// These throw Error for any argument that is wrong.
void check_getrf(const Footprint& a, const Footprint& pivots, const Footprint& faults);
Op check_getrs(const char* trans, const Footprint& a, const Footprint& pivots, const Footprint& b);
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
