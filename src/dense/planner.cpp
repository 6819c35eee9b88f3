#include <algorithm>

#include <lockstep/dense/detail/gemm_call.hpp>
#include <lockstep/dense/detail/strassen.hpp>

namespace lockstep::detail {

int choose_strassen_depth(const GemmOptions& options, Shape shape, const EngineTraits& engine) {
  const Index smallest = std::min({shape.m, shape.n, shape.k});
  const auto halvings_down_to = [&](Index leaf) {
    int depth = 0;
    while (depth < max_strassen_depth && (smallest >> (depth + 1)) >= leaf) ++depth;
    return depth;
  };
  const int profitable = halvings_down_to(engine.strassen_leaf);

  if (options.algorithm == Algorithm::strassen) {
    const int wanted =
        options.strassen_depth > 0 ? options.strassen_depth : std::max(profitable, 1);
    return std::min(wanted, halvings_down_to(1));
  }
  const bool allowed =
      options.algorithm == Algorithm::automatic && options.accuracy == Accuracy::normwise;
  return allowed ? profitable : 0;
}

}  // namespace lockstep::detail
