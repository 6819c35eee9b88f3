#pragma once

#include <string>
#include <vector>

#include <lockstep/compare/detail/entries.hpp>
#include <lockstep/flow/balancer.hpp>
#include <lockstep/flow/profile.hpp>

namespace lockstep::detail {

/// Adds a plain loop to `entries`. Its outputs are not known, so its counts stand for them.
template <class Policy, class Body>
void add_loop(Entries& entries, const std::string& workload, const std::string& input,
              const Policy& policy, const Body& body) {
  const auto& space = policy.space();
  const Balancer balancer;
  const auto run = [&](const std::string& variant, const std::string& label) {
    if (variant == "plain") Kokkos::parallel_for("Lockstep::compare::" + workload, policy, body);
    if (variant != "plain") balancer.parallel_for(label, policy, body);
    wait_for(space);
  };
  const auto let_choose = [&](const std::string& label) -> std::string {
    for (int call = 0; call < Tuner::longest_search(2) + 2; ++call) run("balanced", label);
    return balancer.is_sorting(label) ? "sorted" : "in order";
  };
  const auto fetch = [&] {
    const std::vector<float> counts = run_for_counts(policy, body);
    return std::vector<Entry::Output>{{{counts.begin(), counts.end()}, 0}};
  };
  entries.add({workload,
               input,
               queue_of(space),
               Policy::execution_space::name(),
               index_box<true>(policy).grid.size,
               0,
               0,
               {"plain", "balanced"},
               [] {},
               run,
               fetch,
               let_choose,
               [&] { return lockstep::profile(policy, body, {32}); }});
}

}  // namespace lockstep::detail
