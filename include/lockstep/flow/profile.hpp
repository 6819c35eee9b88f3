#pragma once

#include <vector>

#include <lockstep/flow/detail/launch/binding.hpp>
#include <lockstep/flow/detail/launch/profile_job.hpp>
#include <lockstep/flow/detail/uneven/counts.hpp>
#include <lockstep/flow/profile_report.hpp>

namespace lockstep {

/// How each branch and loop of a kernel would diverge, with neighbouring elements running in step
/// in groups of each of the `widths`.
///
/// It runs on the calling thread, so the host must be able to read the data now. It writes nothing:
/// the outputs only give the shape, and the kernel's stores and atomics are dropped.
template <class Kernel, class... In, class... Out>
Profile profile(const Kernel& kernel, const detail::Inputs<In...>& in,
                const detail::Outputs<Out...>& out, const std::vector<int>& widths = {8, 32, 64}) {
  return detail::with_job<Kokkos::DefaultHostExecutionSpace>(
      "profile", kernel, in, out,
      [&](const auto& job) { return detail::profile_job(job, widths); });
}

/// The same for a plain Kokkos loop whose body returns a count of its work, as for a Balancer.
///
/// It runs the loop once, in place of your parallel_for, and waits for the policy's space.
template <class Policy, class Body>
  requires Kokkos::is_execution_policy<Policy>::value
Profile profile(const Policy& policy, const Body& body,
                const std::vector<int>& widths = {8, 32, 64},
                detail::Site site = detail::Site::here()) {
  detail::check_widths(widths);
  return detail::profile_of_counts(site, detail::run_for_counts(policy, body), widths);
}

}  // namespace lockstep
