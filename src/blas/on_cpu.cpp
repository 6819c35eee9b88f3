#include <future>
#include <thread>
#include <vector>

#include <lockstep/dense/detail/gemm_driver.hpp>
#include <lockstep/dense/detail/tuned_engines.hpp>

#include "blas/devices.hpp"
#include "blas/process.hpp"
#include "core/heap.hpp"

namespace lockstep::detail::blas {
namespace {

/// The BLAS forbids an operand to overlap C, but cannot refuse it, and some programs do it.
template <class T>
void copy_if_overlapping(Matrix<const T>& operand, const Matrix<T>& c, std::vector<T>& copy) {
  if (!overlap(operand.footprint(), c.footprint())) return;
  copy.reserve(operand.rows * operand.cols);
  for (Index j = 0; j < operand.cols; ++j) {
    const T* const column = operand.data + j * operand.strides.col;
    copy.insert(copy.end(), column, column + operand.rows);
  }
  operand = {copy.data(), operand.rows, operand.cols, {1, operand.rows}};
}

bool repays_new_threads(Shape shape) {
  constexpr double least_products = 5e7;
  return static_cast<double>(shape.m * shape.n) * static_cast<double>(shape.k) >= least_products;
}

}  // namespace

template <class T>
Means on_cpu(Call<T> call, GemmOptions options) {
  std::vector<T> copies[2];
  if (call.reads_operands()) {
    copy_if_overlapping(call.a, call.c, copies[0]);
    copy_if_overlapping(call.b, call.c, copies[1]);
  }
  const ThreadMemory memory;
  options.workspace = &memory->host;
  const auto run = [&](int threads) {
    const Queue queue{.kind = Queue::Kind::host, .threads = threads};
    const Product<T> product = oriented_product(call, call.checked);
    return Means{run_product(best_engine<T>(queue), queue, heap, product, options).info, threads};
  };

  const int threads = allowed_threads();
  if (!is_forked() || threads == 1) return run(threads);
  // OpenMP would wait for ever for the team that this thread had in the parent. A new thread gets a
  // new team. If none can be started, the deferred call must do without.
  if (!repays_new_threads(call.checked.shape)) return run(1);
  const auto caller = std::this_thread::get_id();
  return std::async([&] { return run(std::this_thread::get_id() == caller ? 1 : threads); }).get();
}

template <class T>
Means by_loops(const Call<T>& call) {
  const Product<T> product = oriented_product(call, call.checked);
  const Index depth = call.reads_operands() ? product.shape.k : 0;
  for (Index j = 0; j < product.shape.n; ++j) {
    for (Index i = 0; i < product.shape.m; ++i) {
      T sum(0);
      for (Index l = 0; l < depth; ++l) sum = multiply_add(product.a(i, l), product.b(l, j), sum);
      Target<T> c = product.c.blocks[0];
      if (depth == 0) c.alpha = T(0);
      c.write(product.c.strides.offset(i, j), sum);
    }
  }
  return {{"loops"}};
}

#define LOCKSTEP_INSTANTIATE(T)                \
  template Means on_cpu(Call<T>, GemmOptions); \
  template Means by_loops(const Call<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::blas
