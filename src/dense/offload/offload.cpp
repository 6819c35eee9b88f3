// Whether a product of host matrices goes to the GPUs.

#include <cmath>
#include <set>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "dense/offload/device_set.hpp"
#include "dense/offload/fallback.hpp"

namespace lockstep::detail {
namespace offload {
namespace {

/// On a link that is faster than any, so that small products never wake the GPU.
template <class T>
double least_seconds(Shape shape) {
  constexpr double round_trip = 1e-4;
  constexpr double byte_seconds = 2e-11;
  const auto [m, n, k] = shape;
  return round_trip + static_cast<double>(m * k + k * n + m * n) * sizeof(T) * byte_seconds;
}

/// In one order, so that calls with different lists cannot wait for each other.
std::vector<std::unique_lock<std::mutex>> enter_all(const std::vector<DeviceState*>& states) {
  std::vector<std::unique_lock<std::mutex>> turns;
  turns.reserve(states.size());
  for (DeviceState* const state : std::set(states.begin(), states.end())) {
    turns.push_back(state->enter());
  }
  return turns;
}

}  // namespace
}  // namespace offload

template <class T>
std::optional<GemmInfo> try_offload(const Context<T>& host, const Product<T>& product) {
  using namespace offload;
  const Offload& wish = host.options.offload;
  const double to_beat = wish.when == Offload::always
                             ? HUGE_VAL
                             : Planner<T>(*host.backend, host.queue).standard(product).seconds;
  if (to_beat <= least_seconds<T>(product.shape)) return std::nullopt;

  return with_fallback(wish.when, "product", [&]() -> std::optional<GemmInfo> {
    const std::vector<DeviceState*> states =
        DeviceState::of(wish.devices.numbers(), host.allocator);
    const auto turns = enter_all(states);
    DeviceSet<T> device_set{host};
    for (DeviceState* const state : states) {
      device_set.members.push_back({best_backend<T>(state->link().queue(Stream::compute)), *state});
    }
    const std::vector<Share<T>> shares = plan(device_set, product);
    if (to_beat <= seconds_for(shares)) return std::nullopt;
    return run(shares);
  });
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::optional<GemmInfo> try_offload(const Context<T>&, const Product<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
