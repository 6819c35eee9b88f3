#pragma once

// Batched calls with their Views reduced to pointers and strides, and the checks on them.

#include <initializer_list>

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
  Stored<const int> sizes;
};

// These throw Error for any argument that is wrong.
CheckedGemm check(const char* trans_a, const char* trans_b, const Footprint& a, const Footprint& b,
                  const Footprint& c, const Footprint& sizes);

/// For sizes in the host's memory. Each of a matrix's sizes has a limit.
void check_sizes(const char* routine, const Stored<const int>& sizes,
                 std::initializer_list<Index> limits);

/// Checks a call, and applies its operations.
template <class T>
Batch<T> batch_of(const Call<T>& call) {
  const CheckedGemm checked = check(call.trans_a, call.trans_b, call.a.footprint(),
                                    call.b.footprint(), call.c.footprint(), call.sizes.footprint());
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
  return batch;
}

/// One product, cut down to its m, n and k if there are sizes.
template <class T>
LOCKSTEP_INLINE Batch<T> one_of(const Batch<T>& batch, const Stored<const int>& sizes,
                                Index matrix) {
  Batch<T> one = batch.slice(matrix, 1);
  if (sizes.data == nullptr) return one;
  const auto size = [&](Index axis) { return sizes[matrix](lesser(axis, sizes.rows - 1), 0); };
  one.extents = {1, size(0), size(1), lesser(size(2), batch.extents.k)};
  if (one.extents.k == 0) one.alpha = T(0);
  return one;
}

}  // namespace lockstep::detail::batched
