#pragma once

#include <iosfwd>
#include <string>

#include <lockstep/compare/detail/loop_entry.hpp>
#include <lockstep/compare/detail/rehearsal.hpp>

namespace lockstep {

/// Your own kernels, timed and checked as the tool does its workloads. Link Lockstep::compare.
/// One thread at a time may use it.
class Report {
 public:
  /// Times a kernel under each strategy, and checks the results against those of `branching`.
  /// `workload` and `input` are your names for the kernel and its data.
  ///
  /// It waits for `space` and writes nothing: results go to workspace, and the kernel's stores and
  /// atomics are dropped.
  template <detail::ExecutionSpace Space, class Kernel, class... In, class... Out>
  void compare(const std::string& workload, const std::string& input, const Space& space,
               const Kernel& kernel, const detail::Inputs<In...>& in,
               const detail::Outputs<Out...>& out) {
    detail::with_job<Space>(workload, kernel, in, out, [&](const auto& job) {
      detail::rehearse(entries_, workload, input, space, job, in, out);
    });
  }

  /// Times a plain Kokkos loop, whose body returns a count of its work, beside a Balancer. It runs
  /// the body some hundreds of times, with all of its writes, and checks that the counts stay the
  /// same.
  template <class Policy, class Body>
  void compare(const std::string& workload, const std::string& input, const Policy& policy,
               const Body& body) {
    detail::add_loop(entries_, workload, input, policy, body);
  }

  /// Whether every strategy so far has passed its check.
  [[nodiscard]] bool ok() const { return entries_.ok(); }

  /// Writes the JSON that `lockstep report` reads, or throws Error and leaves the file as it was.
  void save(const std::string& path) const { entries_.save(path); }

  /// The machine, and a table for each comparison.
  friend std::ostream& operator<<(std::ostream& out, const Report& report) {
    report.entries_.print(out);
    return out;
  }

 private:
  detail::Entries entries_{KOKKOS_VERSION};
};

}  // namespace lockstep
