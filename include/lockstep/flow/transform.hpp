#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/flow/control.hpp>
#include <lockstep/flow/detail/streams.hpp>
#include <lockstep/flow/detail/transform_checks.hpp>
#include <lockstep/flow/detail/transform_kernels.hpp>

namespace lockstep {

/// The Views whose elements become a kernel's arguments, in order.
template <detail::AnyView... Views>
auto inputs(const Views&... views) {
  return detail::ViewList<detail::Role::input, Views...>{{views...}};
}

/// The Views that receive a kernel's results, in order.
template <detail::AnyView... Views>
auto outputs(const Views&... views) {
  static_assert((detail::is_writable<Views> && ...),
                "lockstep::outputs: an output must not be a View of const");
  return detail::ViewList<detail::Role::output, Views...>{{views...}};
}

/// Queues outputs(i)... = kernel(flow, inputs(i)...) for every i on `space`, under a strategy:
/// lockstep::branching or lockstep::flattened.
///
/// The Views have rank 1, one length, any strides, and are all of float or all of double. An output
/// may be one of the inputs; any other overlap with an output throws Error, as do unequal lengths.
template <detail::ExecutionSpace Space, detail::Strategy How, class Kernel, class... In,
          class... Out>
void transform(std::string_view label, const Space& space, detail::Flow<How> /*strategy*/,
               const Kernel& kernel, const detail::ViewList<detail::Role::input, In...>& in,
               const detail::ViewList<detail::Role::output, Out...>& out) {
  using namespace detail;
  static_assert(sizeof...(In) > 0 && sizeof...(Out) > 0,
                "lockstep::transform: there must be at least one input and one output");
  using Real = typename std::tuple_element_t<0, std::tuple<Out...>>::value_type;
  static_assert(((rank_of<In> == 1) && ...) && ((rank_of<Out> == 1) && ...),
                "lockstep::transform: inputs and outputs must be Views of rank 1");
  static_assert((std::is_same_v<Real, float> || std::is_same_v<Real, double>) &&
                    (std::is_same_v<typename In::non_const_value_type, Real> && ...) &&
                    (std::is_same_v<typename Out::value_type, Real> && ...),
                "lockstep::transform: the Views must be all of float or all of double");
  static_assert((can_access<Space, In> && ...) && (can_access<Space, Out> && ...),
                "lockstep::transform: the execution space must be able to access every View");

  using Work = Transform<Kernel, Real, sizeof...(In), sizeof...(Out)>;
  const Work work{kernel, streams_of<const Real>(in), streams_of<Real>(out)};
  check_transform(label, footprints_of(work.inputs), footprints_of(work.outputs));

  const Index size = work.outputs[0].size;
  thread_local std::string name;  // reused, so that a repeated call allocates nothing
  name.assign("Lockstep::transform::").append(label);
  if constexpr (How == Strategy::flattened && runs_on_host<Space>) {
    using Simd = SimdKernel<Work, simd_bytes / sizeof(Real)>;
    Kokkos::parallel_for(name, range(space, ceil_div(size, Simd::stretch)), Simd{work, size});
  } else {
    Kokkos::parallel_for(name, range(space, size), ElementKernel<How, Work>{work});
  }
}

}  // namespace lockstep
