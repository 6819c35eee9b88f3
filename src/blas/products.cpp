#include "blas/products.hpp"

#include <cstdlib>
#include <string>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "blas/messages.hpp"
#include "blas/process.hpp"
#include "core/heap.hpp"
#include "dense/level3/blocks.hpp"
#include "dense/offload/scheduler.hpp"

namespace lockstep::detail::blas {
namespace {

Warning without_gpu;
Warning without_engine;

template <class T>
ExecutionInfo on_engines(const Product<T>& product, GemmOptions options) {
  const ThreadMemory memory;
  options.workspace = &memory->products;
  const Queue queue{.kind = Queue::Kind::host, .threads = allowed_threads()};
  return {run_product(tuned_context<T>(queue, heap, options), product).info, queue.threads};
}

template <class T>
ExecutionInfo by_loops(const Product<T>& product) {
  Target<T> c = product.c.blocks[0];
  const Index depth = c.alpha == T(0) ? 0 : product.shape.k;
  if (depth == 0) c.alpha = T(0);
  for (Index j = 0; j < product.shape.n; ++j) {
    for (Index i = 0; i < product.shape.m; ++i) {
      if (!product.c.diagonals.holds(i, j)) continue;
      T sum(0);
      for (Index l = 0; l < depth; ++l) sum = multiply_add(product.a(i, l), product.b(l, j), sum);
      c.write(product.c.strides.offset(i, j), sum);
    }
  }
  return {{"loops"}};
}

}  // namespace

template <class T>
ExecutionInfo multiply(const Product<T>& product, GemmOptions options) {
  try {
    return on_engines(product, options);
  } catch (const offload::Interruption& failure) {
    return finish(product, failure);
  } catch (const std::exception& failure) {
    if (options.offload.when != Offload::always) return finish(product, failure);
    give_up_gpu(failure, false);
    options.offload.when = Offload::never;
    return multiply(product, options);
  }
}

template <class T>
ExecutionInfo finish(const Product<T>& product, const std::exception& failure) {
  const auto* const interruption = dynamic_cast<const offload::Interruption*>(&failure);
  if (interruption == nullptr) {
    without_engine.once(std::string("using slow loops in place of the engine: ") + failure.what());
    return by_loops(product);
  }
  give_up_gpu(failure, product.c.blocks[0].is_read());
  ExecutionInfo execution;
  for (const auto* patches : {&interruption->undone, &interruption->spoilt}) {
    for (const Patch& patch : *patches) execution = multiply(part_of(product, patch), {});
  }
  return execution;
}

void give_up_gpu(const std::exception& failure, bool needs_old_entries) {
  const auto* const interruption = dynamic_cast<const offload::Interruption*>(&failure);
  if (needs_old_entries && interruption != nullptr && !interruption->spoilt.empty()) {
    say(std::string("the result is half written, and cannot be computed again: ") + failure.what());
    std::abort();
  }
  without_gpu.once(std::string("using the CPU in place of the GPU: ") + failure.what());
}

#define LOCKSTEP_INSTANTIATE(T)                                    \
  template ExecutionInfo multiply(const Product<T>&, GemmOptions); \
  template ExecutionInfo finish(const Product<T>&, const std::exception&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::blas
