#include "uneven/histories.hpp"

#include "uneven/ways.hpp"

namespace lockstep::perf {
namespace histories {

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Index count = setup.size;
  std::vector<Fate> batches[] = {std::vector<Fate>(count), std::vector<Fate>(count)};
  for (const std::uint64_t seed : {0, 1}) run_on_host(count, Transport{batches[seed].data(), seed});

  // As in a simulation, no batch is like the last.
  const auto fates = new_array<Fate>(space, count);
  Transport transport{fates.data()};
  const auto next_batch = [&] { transport.seed = 1 - transport.seed; };
  const auto by_event = [&](const std::string& /*variant*/) {
    if constexpr (!runs_on_host<Space>) {
      run_until_done("by-event", space, count, ByEvent{transport});
    }
  };
  const auto check = [&] {
    const std::vector<Fate> got = to_vector(space, fates);
    const std::vector<Fate>& expected = batches[transport.seed];

    return worst_error(count, 1e-12, [&](Index i) {
      const bool is_same_history =
          got[i].flights == expected[i].flights && got[i].event == expected[i].event;
      return is_same_history ? std::abs(got[i].energy - expected[i].energy) : 1;
    });
  };
  const auto size = static_cast<double>(count);
  return run_uneven_benchmark(space, setup, transport,
                              {size,
                               "el",
                               {0, 0, sizeof(Fate) * size},
                               [&] { spoil(space, fates); },
                               next_batch,
                               by_event,
                               check});
}

}  // namespace histories

Classic histories_classic() {
  return with_uneven_variants(
      {.name = "histories",
       .variants = {"by-event"},
       .inputs = {"physical"},
       .cpu_size = 50'000,
       .gpu_size = 16'000'000,
       .bytes_each = 80,
       .run = on_device_space([](const auto&... both) { return histories::comparison(both...); }),
       .gpu_variants = {"by-event"}});
}

}  // namespace lockstep::perf
