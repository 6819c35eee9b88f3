#pragma once

// Chooses how an engine computes a product, by the least predicted time.

#include <algorithm>
#include <cmath>
#include <limits>

#include <lockstep/dense/detail/contract/backend.hpp>
#include <lockstep/dense/detail/level3/strassen.hpp>
#include <lockstep/dense/gemm_options.hpp>

namespace lockstep::detail {

struct Plan {
  int depth = 0;       ///< of Strassen
  Fusion fusion = {};  ///< for a depth above 0
  Route route = {};    ///< for depth 0; Strassen routes each task as it comes
  double seconds = std::numeric_limits<double>::infinity();
};

inline bool allows_strassen(const GemmOptions& options) {
  return options.algorithm == Algorithm::strassen ||
         (options.algorithm == Algorithm::automatic && options.accuracy == Accuracy::normwise);
}

/// The processor's hardware threads.
int usual_threads();

template <class T>
class Planner {
 public:
  Planner(const Backend<T>& backend, const Queue& queue) : backend_(backend), queue_(queue) {}

  [[nodiscard]] Plan plan(const Product<T>& product, const GemmOptions& options) const {
    const bool named = options.algorithm == Algorithm::strassen;
    const int deepest = product.c.diagonals.is_whole() ? deepest_for(product.shape) : 0;
    if (!allows_strassen(options) || deepest == 0) return standard(product);

    const Planner usual = on_usual_threads();
    const double standard_seconds = usual.standard(product).seconds;
    const auto is_worth_planning = [&](int depth) {
      return standard_seconds > shortest_planned_leaf * std::pow(8, depth);
    };

    Plan best{.seconds = standard_seconds};
    if (named) {
      const int depth = std::min(std::max(options.strassen_depth, 1), deepest);
      if (!is_worth_planning(depth)) return {depth, {.inputs = backend_.traits.max_input_terms}};
      best = usual.strassen(product, depth);
      if (options.strassen_depth > 0) return best;
    }
    for (int depth = best.depth + 1; depth <= deepest && is_worth_planning(depth); ++depth) {
      const Plan deeper = usual.strassen(product, depth);
      if (deeper.seconds > least_gain * best.seconds && depth > best.depth + 1) break;
      if (deeper.seconds <= least_gain * best.seconds) best = deeper;
    }
    return best.depth > 0 ? best : standard(product);
  }

  /// The depth and the fusion change the bits, so they must not follow the call's threads.
  [[nodiscard]] Planner on_usual_threads() const {
    Planner usual = *this;
    if (queue_.kind == Queue::Kind::host) usual.queue_.threads = usual_threads();
    return usual;
  }

  void list_routes(const Product<T>& product, const Offer& offer) const {
    if (product.shape.k > 1) return backend_.engine->list_routes(queue_, product, offer);
    offer(backend_.engine->route_of(queue_, product.as_outer_product()));
  }

  [[nodiscard]] Plan standard(const Product<T>& product) const {
    struct {
      Plan best;
      double second_pass;
    } search{{}, product.finish.state != nullptr ? seconds_to_sweep(product) : 0};
    // Two pointers are all that an Offer holds without allocating.
    list_routes(product, [this, &search](const Route& route) {
      const double time = seconds(route) + (route.finishes ? 0 : search.second_pass);
      if (time < search.best.seconds) search.best = {.route = route, .seconds = time};
    });
    return search.best;
  }

  /// The fastest fusion at this depth.
  [[nodiscard]] Plan strassen(const Product<T>& product, int depth) const {
    Plan best;
    for_each_fusion(product.shape, depth, [&](Fusion fusion) {
      const double time = seconds(product, depth, fusion);
      if (time < best.seconds) best = {.depth = depth, .fusion = fusion, .seconds = time};
    });
    return best;
  }

  /// Those that the engine can do, within the documented workspace.
  template <class Visit>
  void for_each_fusion(Shape shape, int depth, const Visit& visit) const {
    const int most = std::min(1 << depth, max_terms);
    const Index limit = (shape.m * shape.k + shape.k * shape.n + shape.m * shape.n) / 3;
    for (int targets = most; targets >= 1; targets /= 2) {
      for (int inputs = std::min(most, backend_.traits.max_input_terms); inputs >= 1; inputs /= 2) {
        visit(Fusion{inputs, targets});
      }
      const Fusion at_once{1, targets, true};
      if (backend_.traits.sums_quadrants_in_one_pass &&
          Strassen<T>(shape, depth, at_once).workspace_entries() <= limit) {
        visit(at_once);
      }
    }
  }

  [[nodiscard]] double seconds(const Route& route) const {
    return seconds_for(route.demand, backend_.traits.paths[route.path].costs);
  }

  [[nodiscard]] double seconds(const Product<T>& product, int depth, Fusion fusion) const {
    double sum = 0;
    T* const unused_workspace = product.c.blocks[0].data;
    Strassen<T>(product.shape, depth, fusion)
        .for_each_task(product, unused_workspace, [&](const auto& task) { sum += seconds(task); });
    return sum;
  }

  static int deepest_for(Shape shape) {
    const Index smallest = std::min({shape.m, shape.n, shape.k});
    int depth = 0;
    while (depth < max_strassen_depth && (smallest >> depth) >= 2) ++depth;
    return depth;
  }

 private:
  // Shorter sub-products gain nothing, and it would take long to weigh so many.
  static constexpr double shortest_planned_leaf = 1e-4;
  static constexpr double least_gain = 0.98;  // for which another level's error is accepted

  [[nodiscard]] double seconds(const Product<T>& product) const {
    return standard(product).seconds;
  }
  [[nodiscard]] double seconds(const Update<T>& update) const {
    return seconds(backend_.engine->route_of(queue_, update));
  }
  [[nodiscard]] double seconds_to_sweep(const Product<T>& product) const {
    T* const c = product.c.blocks[0].data;
    const Strides strides = product.c.strides;
    return seconds(Update<T>{product.shape.m, product.shape.n, Targets<T>::of(c, strides),
                             Sum<T>::of(c, strides)});
  }
  [[nodiscard]] double seconds(const QuadrantSums<T>& sums) const {
    // As a copy, which reads and writes each entry once, of the same traffic.
    const Index passes = 4 * sums.source.count + sums.count;
    const Strides dense{1, sums.rows};
    T* const block = sums.outputs[0].data;
    return seconds(Update<T>{sums.rows, ceil_div(sums.cols * passes, 2),
                             Targets<T>::of(block, dense), Sum<T>::of(block, dense)});
  }

  const Backend<T>& backend_;
  Queue queue_;
};

}  // namespace lockstep::detail
