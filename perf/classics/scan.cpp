// The running totals of an array of 64-bit integers.

#include "classics/benchmark.hpp"

namespace lockstep::perf {
namespace scan {

Index entry(Index i) { return static_cast<Index>(random_bits(1, i) >> 32); }

struct Plain {
  const Index* x;
  Index* totals;

  KOKKOS_FUNCTION void operator()(Index i, Index& total, bool is_final) const {
    total += x[i];
    if (is_final) totals[i] = total;
  }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const auto x = to_view(space, tabulated<Index>(setup.size, entry));
  const auto totals = new_array<Index>(space, setup.size);
  const auto run = [&](const std::string&) {
    Kokkos::parallel_scan("scan", range(space, setup.size), Plain{x.data(), totals.data()});
  };
  const auto check = [&] {
    const std::vector<Index> got = to_vector(space, totals);
    return all_right(setup.size,
                     [&](Index i) { return got[i] == (i > 0 ? got[i - 1] : 0) + entry(i); });
  };
  const double bytes = 8 * static_cast<double>(setup.size);
  return run_benchmark(
      space, setup,
      {2 * bytes, "B", {0, bytes, bytes}, [&] { spoil(space, totals); }, {}, run, check});
}

}  // namespace scan

Classic scan_classic() {
  return {.name = "scan",
          .variants = {"plain", "copy"},
          .cpu_size = 4'000'000,
          .gpu_size = 20'000'000,
          .bytes_each = 40,
          .run = on_device_space([](const auto&... both) { return scan::comparison(both...); })};
}

}  // namespace lockstep::perf
