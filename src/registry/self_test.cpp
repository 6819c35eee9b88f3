#include <lockstep/dense/detail/contract/self_test.hpp>

#include <algorithm>
#include <random>
#include <vector>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "core/heap.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail {
namespace {

/// A product of small integers, which every correct engine computes exactly.
template <class T>
class TestProduct {
 public:
  TestProduct(Shape shape, const char* trans_a, const char* trans_b)
      : shape_(shape),
        trans_a_(trans_a),
        trans_b_(trans_b),
        entries_(shape.m * shape.n + (shape.m + shape.n) * shape.k, T(0)) {
    std::minstd_rand random;
    const auto draw = [&] { return static_cast<RealOf<T>>(random() % 9) - 4; };
    for (T& entry : entries_) {
      entry = T(draw());
      if constexpr (is_complex<T>) entry.im = draw();
    }
  }

  [[nodiscard]] std::vector<Plan> plans_of(const EngineOnQueue<T>& side) {
    std::vector<Plan> plans{
        {.depth = 1, .fusion = {1, 2, side.engine.traits().sums_quadrants_in_one_pass}}};
    side.engine.list_routes(side.queue, product_at(entries_.data()),
                            [&](const Route& route) { plans.push_back({.route = route}); });
    return plans;
  }

  /// All three matrices afterwards.
  [[nodiscard]] std::vector<T> solve(const EngineOnQueue<T>& side, const Plan& plan) const {
    const Queue& queue = side.queue;
    std::vector<T> result = entries_;
    const Backend<T> backend{&side.engine};
    Workspace workspace;
    const GemmOptions options{.workspace = &workspace};
    if (queue.kind == Queue::Kind::host) {
      run_plan<T>({backend, queue, heap, options}, product_at(result.data()), plan);
      return result;
    }
    const Allocator allocator = gpu::allocator_of(queue);
    const gpu::Lines all{result.size() * sizeof(T)};
    const auto copy = allocator.allocate(allocator.instance, all.bytes);
    gpu::copy(queue, copy.get(), result.data(), all);
    run_plan<T>({backend, queue, allocator, options}, product_at(static_cast<T*>(copy.get())),
                plan);
    gpu::copy(queue, result.data(), copy.get(), all);
    gpu::wait(queue);
    return result;
  }

 private:
  Product<T> product_at(T* c) const {
    const auto [m, n, k] = shape_;
    const auto operand = [](const T* data, const char* op, Index rows, Index cols) {
      if (*op != 'N') std::swap(rows, cols);
      return Matrix<const T>{data, rows, cols, {1, rows}};
    };
    return product_of<T>({trans_a_,
                          trans_b_,
                          T(2),
                          operand(c + m * n, trans_a_, m, k),
                          operand(c + m * (n + k), trans_b_, k, n),
                          T(-3),
                          {c, m, n, {1, m}}},
                         {});
  }

  Shape shape_;
  const char* trans_a_;
  const char* trans_b_;
  std::vector<T> entries_;
};

template <class T>
bool agree(const EngineOnQueue<T>& candidate, const EngineOnQueue<T>& reference) {
  // A whole tile of every kind with ragged ones beside it, and a matrix times two vectors.
  for (const Shape shape : {Shape{133, 131, 70}, Shape{37, 2, 2100}}) {
    for (const char* ops : {"NN", "NC", "CN", "CC"}) {
      TestProduct<T> test_product(shape, ops, ops + 1);
      const auto expected = test_product.solve(reference, test_product.plans_of(reference).back());
      for (const Plan& plan : test_product.plans_of(candidate)) {
        if (test_product.solve(candidate, plan) != expected) return false;
      }
    }
  }
  return true;
}

}  // namespace

template <class T>
bool passes_self_test(const EngineOnQueue<T>& candidate, const EngineOnQueue<T>& reference) {
  SelfTest& test = *candidate.engine.traits().self_test;
  std::call_once(test.has_run, [&] {
    try {
      test.passed = agree(candidate, reference);
    } catch (const Error&) {
      test.passed = false;  // one that cannot even be launched
    }
  });
  return test.passed;
}

#define LOCKSTEP_INSTANTIATE(T) \
  template bool passes_self_test(const EngineOnQueue<T>&, const EngineOnQueue<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
