#include "blocked_engine.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>

namespace lockstep::cpu {
namespace {

using detail::ceil_div;
using detail::round_up;
using detail::Shape;

constexpr Index max_panel_cols = 4096;
constexpr double products_per_thread = 1 << 18;  // less work does not repay waking a thread
constexpr Index entries_per_thread = 1 << 15;

Index l2_cache_bytes() {
  constexpr Index assumed = Index{512} * 1024;
#if defined(_SC_LEVEL2_CACHE_SIZE)
  static const Index reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
  if (reported > 0) return std::clamp(reported, assumed / 2, 4 * assumed);
#endif
  return assumed;
}

int threads_for(const detail::Queue& queue, double useful) {
  return static_cast<int>(std::clamp(useful, 1.0, static_cast<double>(queue.threads)));
}

/// The size, a multiple of `unit`, that cuts `extent` into at most `pieces` nearly equal parts.
Index piece_size(Index extent, Index pieces, Index unit) {
  return round_up(ceil_div(extent, pieces), unit);
}

/// Upper limits for one product. None of them shrinks as the product grows.
struct Limits {
  int threads;
  Shape block;
  Index a_reals;  ///< of one thread's packed block of A
  Index b_reals;
};

template <class T>
Limits limits_for(const Kernels<T>& kernels, const detail::Queue& queue, Shape shape) {
  constexpr Index real_bytes = sizeof(detail::RealOf<T>);
  constexpr Index cache_line = 64 / real_bytes;
  const Index strip_bytes = kernels.tile_rows * kernels.depth * packed_reals_a<T> * real_bytes;
  const Index strips = std::max<Index>(l2_cache_bytes() / 2 / strip_bytes, 1);
  const Shape block{std::min(round_up(shape.m, kernels.tile_rows), strips * kernels.tile_rows),
                    round_up(std::min(shape.n, max_panel_cols), kernels.tile_cols),
                    std::min(shape.k, kernels.depth)};
  const double products = static_cast<double>(shape.m * shape.n) * static_cast<double>(block.k);
  return {threads_for(queue, products * packed_reals_a<T> / products_per_thread), block,
          round_up(block.m * block.k * packed_reals_a<T>, cache_line),
          round_up(block.k * block.n * packed_reals_b<T>, cache_line)};
}

/// How the threads share out the part of C that lies under one panel of B.
struct Tasks {
  Index rows;
  Index cols;
  Index across;
  Index count;
};

template <class T>
Tasks tasks_for(const Kernels<T>& kernels, const Limits& limits, Index m, Index n) {
  // Splitting the columns packs A again for each part, so it is only done when rows are too few.
  constexpr Index min_strips = 4;
  const Index threads = limits.threads;
  const Index enough_rows = std::max<Index>(m / (min_strips * kernels.tile_rows), 1);
  const Index needed = ceil_div(m, limits.block.m);
  const Index down = std::max(needed, std::min(round_up(needed, threads), enough_rows));
  const Index rows = piece_size(m, down, kernels.tile_rows);
  const Index cols = piece_size(n, ceil_div(threads, down), kernels.tile_cols);
  return {rows, cols, ceil_div(n, cols), ceil_div(m, rows) * ceil_div(n, cols)};
}

/// Run by every thread of a team, for a product whose B fits in one packed panel.
template <class T>
void multiply_panel(const Kernels<T>& kernels, const Limits& limits,
                    const detail::Product<T>& product, detail::RealOf<T>* scratch) {
  const auto [m, n, k] = product.shape;
  auto* const packed_a = scratch + limits.b_reals + omp_get_thread_num() * limits.a_reals;
  const auto packed_b = [&, depth = k](Index j) { return scratch + j * depth * packed_reals_b<T>; };

  const Index share = piece_size(n, limits.threads, kernels.tile_cols);
#pragma omp for schedule(static)
  for (Index j = 0; j < product.shape.n; j += share) {
    kernels.pack_b(packed_b(j), product.b.from(0, j), product.shape.k,
                   std::min(share, product.shape.n - j));
  }

  const Tasks tasks = tasks_for(kernels, limits, m, n);
#pragma omp for schedule(dynamic)
  for (Index task = 0; task < tasks.count; ++task) {
    const Index i = task / tasks.across * tasks.rows;
    const Index j = task % tasks.across * tasks.cols;
    const Shape block{std::min(tasks.rows, product.shape.m - i),
                      std::min(tasks.cols, product.shape.n - j), product.shape.k};
    kernels.pack_a(packed_a, product.a.from(i, 0), block.m, block.k);
    kernels.multiply(packed_a, packed_b(j), block, product.c.from(i, j));
  }
}

}  // namespace

template <class T>
detail::EngineTraits BlockedEngine<T>::traits() const {
  return {.name = kernels_.name, .max_input_terms = detail::max_terms, .strassen_leaf = 2048};
}

template <class T>
std::size_t BlockedEngine<T>::scratch_bytes(const detail::Queue& queue, Shape shape) const {
  const Limits limits = limits_for(kernels_, queue, shape);
  return sizeof(detail::RealOf<T>) * (limits.b_reals + limits.threads * limits.a_reals);
}

template <class T>
void BlockedEngine<T>::multiply(const detail::Queue& queue, const detail::Product<T>& product,
                                std::byte* scratch) const {
  const Shape shape = product.shape;
  const Limits limits = limits_for(kernels_, queue, shape);
  const Index cols = piece_size(shape.n, ceil_div(shape.n, limits.block.n), kernels_.tile_cols);
  const Index depth = piece_size(shape.k, ceil_div(shape.k, limits.block.k), 1);

#pragma omp parallel num_threads(limits.threads)
  for (Index j = 0; j < shape.n; j += cols) {
    const detail::Targets<T> c = product.c.from(0, j);
    for (Index k = 0; k < shape.k; k += depth) {
      const Shape part{shape.m, std::min(cols, shape.n - j), std::min(depth, shape.k - k)};
      multiply_panel(
          kernels_, limits,
          {part, product.a.from(0, k), product.b.from(k, j), k == 0 ? c : c.accumulating()},
          reinterpret_cast<detail::RealOf<T>*>(scratch));
    }
  }
}

template <class T>
void BlockedEngine<T>::update(const detail::Queue& queue, const detail::Update<T>& update) const {
  constexpr Index stretch = 8192;
  const Index stretches = ceil_div(update.rows, stretch);
  const Index useful_threads = update.rows * update.cols / entries_per_thread;
  const int threads = threads_for(queue, static_cast<double>(useful_threads));
#pragma omp parallel for num_threads(threads) schedule(static)
  for (Index task = 0; task < stretches * update.cols; ++task) {
    const Index first = task % stretches * stretch;
    kernels_.update(update, first, std::min(first + stretch, update.rows), task / stretches);
  }
}

#define LOCKSTEP_INSTANTIATE(T) template class BlockedEngine<T>;
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cpu
