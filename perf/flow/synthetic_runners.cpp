#include "flow/runner.hpp"
#include "flow/synthetic_kernels.hpp"

namespace lockstep::perf {
namespace {

/// HandReducedArms for a CPU, where a plain loop would have no SIMD lanes.
template <class View>
struct HandReducedLanes {
  View constants;

  template <class Flow, class Int, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Int path, Real x) const {
    const Real a = flow.load(constants, 2 * path);
    const Real minus_b = -flow.load(constants, 2 * path + 1);
    LOCKSTEP_UNROLL
    for (int round = 0; round < synthetic_rounds; ++round) {
      x = lockstep::sqrt(a + lockstep::exp(minus_b * x));
    }
    return x;
  }
};

}  // namespace

FlowRun prepare_like_arms(const FlowMemory& memory) {
  return on_space(memory.on_gpu, [&]<class Space>(Space space) -> FlowRun {
    const auto constants = to_view(space, std::vector{0.1, 1.9, 0.2, 1.7, 0.3, 2.1, 0.4, 1.3, 0.6,
                                                      2.3, 0.7, 1.1, 0.8, 2.7, 0.9, 2.9});
    const FlowRun usual = usual_variants(space, memory, LikeArms{}, PlainLikeArms{});
    const FlowViews<Space, HandReducedArms> views(memory);
    return [=, label = memory.label](const std::string& variant) {
      if (variant == "flattened-scalar") {
        views.transform(label, space, flattened_scalar, LikeArms{});
      } else if (variant == "flattened-arithmetic") {
        views.transform(label, space, flattened_arithmetic, LikeArms{});
      } else if (variant != "by-hand") {
        return usual(variant);
      } else if constexpr (runs_on_host<Space>) {
        views.transform(label, space, flattened, HandReducedLanes<decltype(constants)>{constants});
      } else {
        run_plain(space, views, HandReducedArms{{}, constants.data()});
      }
      wait_for(space);
    };
  });
}

FlowRun prepare_unlike_arms(const FlowMemory& memory) {
  return on_space(memory.on_gpu, [&]<class Space>(Space space) -> FlowRun {
    const FlowRun usual = usual_variants(space, memory, UnlikeArms{}, PlainUnlikeArms{});
    const FlowViews<Space, PlainUnlikeArms> views(memory);
    return [=, label = memory.label](const std::string& variant) {
      if (variant == "flattened-scalar") {
        views.transform(label, space, flattened_scalar, UnlikeArms{});
      } else if (variant == "regrouped-globally") {
        views.transform(label, space, regrouped_globally, UnlikeArms{});
      } else {
        return usual(variant);
      }
      wait_for(space);
    };
  });
}

}  // namespace lockstep::perf
