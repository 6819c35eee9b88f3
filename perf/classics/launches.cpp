// Many small kernels, in independent chains: on one stream, on a stream for each, or as a graph.

#include <Kokkos_Graph.hpp>

#include <cstdint>

#include "classics/benchmark.hpp"

namespace lockstep::perf {
namespace launches {

constexpr int chains = 8;
constexpr int links = 32;

/// The result depends on the order of a chain's links.
struct Link {
  std::uint32_t* values;
  int number;

  KOKKOS_FUNCTION void operator()(Index i) const {
    values[i] = (number == 0 ? static_cast<std::uint32_t>(i) : values[i]) * 1664525 + number;
  }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Index n = setup.size;
  std::vector<std::uint32_t> expected(n);
  for_each_index(n, [&](Index i) {
    for (int number = 0; number < links; ++number) Link{expected.data(), number}(i);
  });
  const auto values = new_array<std::uint32_t>(space, chains * n);
  const auto link = [&](int chain, int number) { return Link{values.data() + chain * n, number}; };
  std::vector<Space> streams(chains, space);
  for (Space& stream : streams) stream = new_instance(space);
  const auto graph = Kokkos::Experimental::create_graph<Space>([&](const auto& root) {
    for (int chain = 0; chain < chains; ++chain) {
      Kokkos::Experimental::GraphNodeRef<Space> last = root;
      for (int number = 0; number < links; ++number) {
        last = last.then_parallel_for("link", range(space, n), link(chain, number));
      }
    }
  });
  const auto run = [&](const std::string& variant) {
    if (variant == "graph") return Kokkos::Experimental::Graph<Space>(graph).submit();
    const bool is_spread = variant == "streams";
    for (int i = 0; i < chains * links; ++i) {
      const int chain = i % chains;
      Kokkos::parallel_for("link", range(is_spread ? streams[chain] : space, n),
                           link(chain, i / chains));
    }
    for (int chain = 0; is_spread && chain < chains; ++chain) wait_for(streams[chain]);
  };
  const auto check = [&] {
    const std::vector<std::uint32_t> got = to_vector(space, values);
    return all_right(chains * n, [&](Index i) { return got[i] == expected[i % n]; });
  };
  const auto size = static_cast<double>(n);
  return run_benchmark(space, setup,
                       {size * chains * links,
                        "el",
                        {0, 0, size * chains * 4},
                        [&] { spoil(space, values); },
                        {},
                        run,
                        check});
}

}  // namespace launches

Classic launches_classic() {
  return {.name = "launches",
          .variants = {"one-stream", "streams", "graph"},
          .inputs = {"chains"},
          .cpu_size = 16'384,
          .gpu_size = 16'384,
          .bytes_each = 68,
          .run = on_device_space([](const auto&... both) { return launches::comparison(both...); }),
          .gpu_variants = {"streams"}};
}

}  // namespace lockstep::perf
