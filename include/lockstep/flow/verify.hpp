#pragma once

#include <memory>
#include <optional>

#include <lockstep/flow/detail/comparison.hpp>
#include <lockstep/flow/difference.hpp>
#include <lockstep/flow/transform.hpp>

namespace lockstep {

namespace detail {

template <class Space, class T>
Comparison::Column download(const Space& space, const T* data, Index size) {
  const auto to = std::make_unique<T[]>(size);
  copy_to_host(space, to.get(), data, size);
  return {to.get(), to.get() + size};
}

template <class Space, class AnyJob, class... Out>
std::optional<Difference> first_difference(const Space& space, AnyJob job,
                                           const Outputs<Out...>& out) {
  job.writes = false;
  OutputColumns columns(space, job.grid.size, sizeof...(Out));
  for_each_output(job, out,
                  [&](auto& field, const auto&) { columns.lend(field, job.grid.numbers.steps); });

  Comparison comparison(job.grid.extents_by_index());
  const auto run = [&]<Method How>(Strategy<How> /*strategy*/) {
    job.template watch_stencils<Space>(
        "verify", [&] { launch<How, Rounding::exact>("Lockstep::verify", space, job); });
    int output = 0;
    for_each_output(job, out, [&](const auto& field, const auto&) {
      comparison.add(How, output++, download(space, field.data, job.grid.size));
    });
  };
  run(branching);
  run(flattened);
  run(flattened_scalar);
  run(skipping);
  run(regrouped);
  run(regrouped_globally);
  return comparison.first_difference();
}

}  // namespace detail

/// Runs a kernel under every strategy, reproducibly, and returns the first element for which one of
/// them differs from `branching`. The usual cause is an arm that assigns to a plain variable.
///
/// It waits for `space` and writes nothing: results go to workspace, and the kernel's stores and
/// atomics are dropped.
template <detail::ExecutionSpace Space, class Kernel, class... In, class... Out>
[[nodiscard]] std::optional<Difference> verify(const Space& space, const Kernel& kernel,
                                               const detail::Inputs<In...>& in,
                                               const detail::Outputs<Out...>& out) {
  detail::refuse_capture(detail::queue_of(space), "verify");
  return detail::with_job<Space>("verify", kernel, in, out, [&](const auto& job) {
    return detail::first_difference(space, job, out);
  });
}

}  // namespace lockstep
