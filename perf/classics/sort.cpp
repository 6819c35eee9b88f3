// Many short lists, each sorted by one thread. All keys of list i lie between i and i + 1, so one
// sort of the whole array has the same result.

#include <Kokkos_Sort.hpp>

#include <algorithm>

#include "classics/benchmark.hpp"

namespace lockstep::perf {
namespace sorting {

constexpr int stages = 4;
constexpr int length = 1 << stages;

/// Batcher's bitonic sort: the same 80 exchanges whatever the keys, all in registers.
struct Network {
  /// It recurses, because under nvcc a CPU would not unroll loops over the stages.
  template <int Stage = 0, int Step = Stage>
  KOKKOS_FUNCTION static void sort(double (&keys)[length]) {
    constexpr int flip = Step == Stage ? (2 << Step) - 1 : 1 << Step;
    LOCKSTEP_UNROLL
    for (int i = 0; i < length; ++i) {
      if (i < (i ^ flip)) order(keys[i], keys[i ^ flip]);
    }
    if constexpr (Step > 0) {
      sort<Stage, Step - 1>(keys);
    } else if constexpr (Stage + 1 < stages) {
      sort<Stage + 1>(keys);
    }
  }

  KOKKOS_FUNCTION static void order(double& low, double& high) {
    const double least = low < high ? low : high;
    high = low > high ? low : high;
    low = least;
  }
};

struct Insertion {
  KOKKOS_FUNCTION static void sort(double (&keys)[length]) {
    for (int i = 1; i < length; ++i) {
      const double key = keys[i];
      int place = i;
      for (; place > 0 && keys[place - 1] > key; --place) keys[place] = keys[place - 1];
      keys[place] = key;
    }
  }
};

template <class Method>
struct EachList {
  double* all;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(Index list) const {
    double keys[length];
    for (int i = 0; i < length; ++i) keys[i] = all[list * length + i];
    Method::sort(keys);
    for (int i = 0; i < length; ++i) all[list * length + i] = keys[i];
  }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Index lists = ceil_div(setup.size, length);
  const Index n = lists * length;
  const auto shuffled = tabulated<double>(n, [](Index i) {
    const Index list = i / length;
    return static_cast<double>(list) + random_share(1, i);
  });
  std::vector<double> sorted = shuffled;
  for_each_index(lists, [&](Index list) {
    std::sort(sorted.begin() + list * length, sorted.begin() + (list + 1) * length);
  });
  const auto start = to_view(space, setup.input == "sorted" ? sorted : shuffled);
  const auto keys = new_array<double>(space, n);
  const auto run = [&](const std::string& variant) {
    const auto all = range(space, lists);
    if (variant == "insertion") Kokkos::parallel_for("sort", all, EachList<Insertion>{keys.data()});
    if (variant == "network") Kokkos::parallel_for("sort", all, EachList<Network>{keys.data()});
    if (variant == "kokkos-sort") Kokkos::sort(keys);
  };
  const auto check = [&] {
    const std::vector<double> got = to_vector(space, keys);
    return all_right(n, [&](Index i) { return got[i] == sorted[i]; });
  };
  const auto size = static_cast<double>(n);
  return run_benchmark(space, setup,
                       {size,
                        "key",
                        {0, 8 * size, 8 * size},
                        {},
                        [&] { Kokkos::deep_copy(space, keys, start); },
                        run,
                        check});
}

}  // namespace sorting

Classic sort_classic() {
  return {.name = "sort",
          .variants = {"insertion", "network", "kokkos-sort"},
          .inputs = {"sorted", "shuffled"},
          .cpu_size = 400'000,
          .gpu_size = 16'000'000,
          .bytes_each = 64,
          .run = on_device_space([](const auto&... both) { return sorting::comparison(both...); })};
}

}  // namespace lockstep::perf
