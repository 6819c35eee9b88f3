#pragma once

// Simulation codes repeat their calls, and weighing a product's routes takes up to a microsecond.

#include <array>
#include <cstddef>

#include <lockstep/dense/detail/level3/planner.hpp>

namespace lockstep::detail {

/// The plans of the last few kinds of call. Their back ends must outlive it.
template <class T>
class RecentPlans {
 public:
  static constexpr std::size_t capacity = 8;

  [[nodiscard]] Plan plan(const Backend<T>& backend, const Queue& queue, const Product<T>& product,
                          const GemmOptions& options) {
    const Key key{product.shape,          {product.a.strides, product.b.strides, product.c.strides},
                  product.c.diagonals,    &backend,
                  product.finish.kernels, product.finish.state != nullptr,
                  product.c.passes(),     queue.threads,
                  options.algorithm,      options.accuracy,
                  options.strassen_depth};
    for (const Entry& entry : entries_) {
      if (entry.key == key) return entry.plan;
    }
    Entry& oldest = entries_[misses_++ % capacity];
    oldest = {key, Planner<T>(backend, queue).plan(product, options)};
    return oldest.plan;
  }

 private:
  /// All that a plan may depend on.
  struct Key {
    Shape shape;
    std::array<Strides, 3> strides;
    Diagonals diagonals;
    const Backend<T>* backend;
    const gpu::TileKernels* epilogue_kernels;
    bool has_epilogue;
    int passes_over_c;
    int threads;
    Algorithm algorithm;
    Accuracy accuracy;
    int strassen_depth;

    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    Plan plan;
  };

  std::array<Entry, capacity> entries_ = {};
  std::size_t misses_ = 0;
};

}  // namespace lockstep::detail
