#pragma once

// From this folder's run-time types to the library's own. It is not for the tool.

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "inspect/processor.hpp"

namespace lockstep::inspect {

/// Returns work(context), on the processor's best back end for the type.
template <class Work>
auto in_context(const Processor& processor, ScalarType type, const GemmOptions& options,
                const Work& work) {
  return type.visit([&]<class Number>(Number) {
    using T = detail::EngineScalarOf<Number>;
    return work(detail::tuned_context<T>(processor.queue(), processor.allocator(), options));
  });
}

template <class T, class Void>
detail::Matrix<T> column_major(Void* data, Index rows, Index cols) {
  return {static_cast<T*>(data), rows, cols, {1, rows}};
}

/// Checks it.
template <class T>
detail::Product<T> product_in(const detail::Context<T>& context, const DeviceProduct& p) {
  return detail::product_of<T>(
      {&p.op_a, &p.op_b, T(1), column_major<const T>(p.a, p.a_rows(), p.a_cols()),
       column_major<const T>(p.b, p.b_rows(), p.b_cols()),
       T(static_cast<detail::RealOf<T>>(p.beta)), column_major<T>(p.c, p.m, p.n)},
      context.options);
}

}  // namespace lockstep::inspect
