#pragma once

// The tile scheduler on watched devices. Without a GPU, each is the CPU's engine behind a HostLink.

#include <deque>

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "core/heap.hpp"
#include "dense/offload/device_set.hpp"
#include "support/links.hpp"
#include "support/problems.hpp"

namespace lockstep::test {

inline constexpr std::size_t kibibyte = 1024;

inline GemmOptions capped(std::size_t bytes, Algorithm algorithm = Algorithm::tiled) {
  return {.algorithm = algorithm, .offload = {Offload::always, bytes}};
}

template <class T>
struct Rig {
  using Scalar = detail::EngineScalarOf<T>;

  LinkLog log;
  std::deque<offload::DeviceState> states;
  offload::DeviceState& state = add_device();
  detail::Context<Scalar> host =
      detail::tuned_context<Scalar>({.kind = Queue::Kind::host}, detail::heap);
  ProductProxy<Scalar> proxy{*detail::best_backend<Scalar>(device().processor().queue()).engine,
                             log.saboteur};
  detail::Backend<Scalar> engine{&proxy};
  int threads = 5;
  std::vector<offload::Share<Scalar>> shares;

  /// Its link has a known speed, so that plans do not follow the clock.
  offload::DeviceState& add_device() {
    states.emplace_back(std::make_unique<WatchedLink>(log)).assume_seconds_per_byte(2e-11);
    return states.back();
  }

  [[nodiscard]] const offload::DevicePlan& device_plan() const {
    return shares.front().device_plan;
  }

  GemmInfo multiply(const Problem<T>& problem, std::vector<T>& buffer, const GemmOptions& options) {
    offload::DeviceSet<Scalar> device_set{
        {*host.backend, {.kind = Queue::Kind::host, .threads = threads}, detail::heap, options}};
    for (offload::DeviceState& each : states) device_set.members.push_back({engine, each});
    shares = offload::plan(device_set, detail::product_of(problem.call_at(buffer.data()), options));
    return offload::run(shares);
  }

  std::vector<T> solve(const Problem<T>& problem, const GemmOptions& options) {
    std::vector<T> buffer = problem.buffer;
    multiply(problem, buffer, options);
    return buffer;
  }
};

}  // namespace lockstep::test
