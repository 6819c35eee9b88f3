// y += a x, in single precision.

#include <cmath>

#include "classics/benchmark.hpp"

namespace lockstep::perf {
namespace saxpy {

constexpr float a = 3;

/// With few enough bits that a thousand runs are exact.
float entry(int seed, Index i) {
  return static_cast<float>(std::floor(random_signed(seed, i) * 4096) / 4096);
}

struct Plain {
  const float* x;
  float* y;

  KOKKOS_FUNCTION void operator()(Index i) const { y[i] += a * x[i]; }
};

/// A GPU's thread must have 16 bytes in flight for each array to keep the memory busy.
struct Wide {
  struct alignas(16) Four {
    float at[4];
  };

  Plain each;
  Index length;

  KOKKOS_FUNCTION void operator()(Index four) const {
    if (four == length / 4) {
      for (Index i = 4 * four; i < length; ++i) each(i);
      return;
    }
    const Four from = reinterpret_cast<const Four*>(each.x)[four];
    Four to = reinterpret_cast<const Four*>(each.y)[four];
    for (int i = 0; i < 4; ++i) to.at[i] += a * from.at[i];
    reinterpret_cast<Four*>(each.y)[four] = to;
  }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Index n = setup.size;
  const auto x = to_view(space, tabulated<float>(n, [](Index i) { return entry(1, i); }));
  const auto start = to_view(space, tabulated<float>(n, [](Index i) { return entry(2, i); }));
  const auto y = new_array<float>(space, n);
  float runs = 0;
  const auto restart = [&] {
    Kokkos::deep_copy(space, y, start);
    runs = 0;
  };
  const auto run = [&](const std::string& variant) {
    const Plain each{x.data(), y.data()};
    if (variant == "plain") Kokkos::parallel_for("saxpy", range(space, n), each);
    if (variant == "wide") Kokkos::parallel_for("saxpy", range(space, n / 4 + 1), Wide{each, n});
    ++runs;
  };
  const auto check = [&] {
    const std::vector<float> got = to_vector(space, y);
    return all_right(n, [&](Index i) { return got[i] == entry(2, i) + runs * a * entry(1, i); });
  };
  const auto size = static_cast<double>(n);
  return run_benchmark(space, setup,
                       {12 * size, "B", {2 * size, 8 * size, 4 * size}, restart, {}, run, check});
}

}  // namespace saxpy

Classic saxpy_classic() {
  return {.name = "saxpy",
          .variants = {"plain", "wide", "copy"},
          .cpu_size = 20'000'000,
          .gpu_size = 100'000'000,
          .bytes_each = 32,
          .run = on_device_space([](const auto&... both) { return saxpy::comparison(both...); })};
}

}  // namespace lockstep::perf
