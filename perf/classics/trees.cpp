// The prediction of an ensemble of unbalanced decision trees, for each of many samples.

#include <cmath>

#include "classics/strategies.hpp"

namespace lockstep::perf {
namespace trees {

constexpr int tree_count = 32;
constexpr int most_depth = 10;
constexpr int features = 16;

/// The first nodes are the roots. A node's children lie side by side.
struct Forest {
  std::vector<int> first_child;  ///< 0 for a leaf
  std::vector<int> feature;
  std::vector<float> value;  ///< the threshold, or a leaf's share of the prediction

  Forest() {
    std::vector<int> depths(tree_count, 0);
    for (Index node = 0; node < std::ssize(depths); ++node) {
      const int depth = depths[node];
      const bool splits = depth < 2 || (depth < most_depth && random_share(1, node) < 0.8);
      first_child.push_back(splits ? static_cast<int>(depths.size()) : 0);
      feature.push_back(static_cast<int>(random_bits(2, node) % features));
      value.push_back(static_cast<float>(0.25 + random_share(3, node) / 2));
      if (splits) depths.insert(depths.end(), 2, depth + 1);
    }
  }

  [[nodiscard]] double predict(const float* sample) const {
    double sum = 0;
    for (int tree = 0; tree < tree_count; ++tree) {
      int node = tree;
      while (first_child[node] != 0) {
        node = first_child[node] + (sample[feature[node]] < value[node] ? 0 : 1);
      }
      sum += value[node];
    }
    return sum;
  }
};

template <class Space>
struct Predict {
  Array<int, Space> first_child, feature;
  Array<float, Space> value, samples;

  template <class Flow, class Int>
  KOKKOS_FUNCTION auto operator()(Flow flow, Int sample) const {
    using Real = Like<Int, float>;
    Real sum(0);
    for (int tree = 0; tree < tree_count; ++tree) {
      const auto walk = flow.loop(most_depth, Int(tree), [&](auto f, Int& node) {
        const Real own = f.load(samples, sample * features + f.load(feature, node));
        const Int left = f.load(first_child, node);
        node = f.select(own < f.load(value, node), left, Int(left + 1));
        return f.load(first_child, node) == 0;
      });
      sum += flow.load(value, walk.state);
    }
    return sum;
  }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Index n = setup.size;
  const Forest forest;
  const auto samples = tabulated<float>(n * features, [](Index i) { return random_share(4, i); });
  const auto expected =
      tabulated<double>(n, [&](Index i) { return forest.predict(&samples[i * features]); });
  const Predict<Space> predict{to_view(space, forest.first_child), to_view(space, forest.feature),
                               to_view(space, forest.value), to_view(space, samples)};
  const auto numbers = numbers_below(space, n);
  const auto sums = new_array<float>(space, n);
  const auto run = [&](const std::string& variant) {
    transform_as<false>(variant, space, predict, inputs(numbers), outputs(sums));
  };
  const auto check = [&] {
    const std::vector<float> got = to_vector(space, sums);
    return worst_error(n, tree_count * float_roundoff,
                       [&](Index i) { return std::abs(got[i] / expected[i] - 1); });
  };
  const auto size = static_cast<double>(n);
  return run_benchmark(space, setup,
                       {size,
                        "el",
                        {0, 4 * features * size, 4 * size},
                        [&] { spoil(space, sums); },
                        {},
                        run,
                        check});
}

}  // namespace trees

Classic trees_classic() {
  return {.name = "trees",
          .variants = {"branching", "flattened"},
          .cpu_size = 20'000,
          .gpu_size = 2'000'000,
          .bytes_each = 150,
          .run = on_device_space([](const auto&... both) { return trees::comparison(both...); }),
          .most_size = Index{1} << 26};
}

}  // namespace lockstep::perf
