#pragma once

// A gemm call on a given engine: check, trivial cases, orientation, method, workspace, run.

#include <lockstep/core/detail/workspace_lease.hpp>
#include <lockstep/dense/detail/gemm_call.hpp>
#include <lockstep/dense/detail/strassen.hpp>

namespace lockstep::detail {

/// The stride along an extent of one is arbitrary. This makes it rank as the larger one.
template <class T>
Strides ranked_strides(const Matrix<T>& matrix) {
  const Strides strides = matrix.strides;
  if (matrix.cols == 1) return {strides.row, strides.row * (matrix.rows + 1)};
  if (matrix.rows == 1) return {strides.col * (matrix.cols + 1), strides.col};
  return strides;
}

template <class T>
Sum<T> operand_of(const Matrix<const T>& matrix, Op op) {
  const auto stored =
      Sum<T>::of(matrix.data, ranked_strides(matrix), op == Op::conjugate_transpose);
  return op == Op::none ? stored : stored.transposed();
}

/// Engines want C's rows adjacent. If its columns are, compute the transpose, B^T A^T.
template <class T>
Product<T> oriented(const Product<T>& p) {
  if (p.c.strides.row <= p.c.strides.col) return p;
  Targets<T> c = p.c;
  c.strides = c.strides.transposed();
  return {{p.shape.n, p.shape.m, p.shape.k}, p.b.transposed(), p.a.transposed(), c};
}

template <class T>
GemmInfo run_gemm(const Engine<T>& engine, Queue queue, const Allocator& allocator,
                  const GemmCall<T>& call, const GemmOptions& options) {
  const CheckedGemm checked = check_gemm(call.trans_a, call.trans_b, call.a.footprint(),
                                         call.b.footprint(), call.c.footprint(), options);
  if (options.threads > 0) queue.threads = options.threads;
  Product<T> product = oriented<T>(
      {checked.shape, operand_of(call.a, checked.op_a), operand_of(call.b, checked.op_b),
       Targets<T>::of(call.c.data, ranked_strides(call.c), call.alpha, call.beta)});
  const auto [m, n, k] = product.shape;
  const EngineTraits traits = engine.traits();

  if (m == 0 || n == 0) return {traits.name, 0};
  if (k == 0 || call.alpha == T(0)) {
    product.c.blocks[0].alpha = T(0);
    if (!(call.beta == T(1))) engine.update(queue, {m, n, product.c});
    return {traits.name, 0};
  }

  const int depth = choose_strassen_depth(options, product.shape, traits);
  const Strassen<T> method(engine, queue, product.shape, depth);
  const WorkspaceLease workspace(options.workspace, queue, allocator, method.workspace_bytes());
  method.multiply(product, workspace.data());
  return {traits.name, depth};
}

}  // namespace lockstep::detail
