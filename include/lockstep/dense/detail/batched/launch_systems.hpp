#pragma once

#include <string>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/dense/detail/batched/views.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/contract/small_systems.hpp>

namespace lockstep::detail::batched {

template <class Space, class T>
void launch_getrf(const Space& space, const BatchLu<T>& job) {
  static const std::string label = "Lockstep::getrf_batched";
  // A GPU's thread has 255 registers of 4 bytes.
  constexpr int most = runs_on_host<Space> ? 4 : sizeof(T) <= 8 ? 8 : 6;
  const Index all = job.a.count;
  if (job.a.rows <= 4) return for_each_index(label, space, all, FactorKernel<T, 4>{job});
  if (job.a.rows <= most) return for_each_index(label, space, all, FactorKernel<T, most>{job});
  const Queue queue = queue_of(space);
  const auto tuned = backends<T>(queue);
  if (all > 0 && !tuned.empty() && job.a.rows <= tuned.front().batch.most_factored_order) {
    return tuned.front().batch.factor(queue, job);
  }
  for_each_index(label, space, all, FactorKernel<T, 0>{job});
}

template <class Space, class T>
void launch_getrs(const Space& space, const BatchSolve<T>& job) {
  static const std::string label = "Lockstep::getrs_batched";
  if (job.b.rows > 0) for_each_index(label, space, job.b.count * job.b.cols, job);
}

// The library holds these, so a caller's file compiles no kernel.
#define LOCKSTEP_LAUNCH_SYSTEMS(T, Space, ...)                                       \
  __VA_ARGS__ template void launch_getrf<Space, T>(const Space&, const BatchLu<T>&); \
  __VA_ARGS__ template void launch_getrs<Space, T>(const Space&, const BatchSolve<T>&);
#define LOCKSTEP_DECLARE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_LAUNCH_SYSTEMS, Space, extern)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE

/// A View whose first index is that of the batch, as a matrix, a column or a number for each.
template <class T, class View>
Stored<T> each_of(const View& view) {
  const auto extent = [&](int r) {
    return r < rank_of<View> ? static_cast<Index>(view.extent(r)) : 1;
  };
  const auto stride = [&](int r) {
    return r < rank_of<View> ? static_cast<Index>(view.stride(r)) : 0;
  };
  return {reinterpret_cast<T*>(view.data()),
          extent(0),
          extent(1),
          extent(2),
          {stride(0), stride(1), stride(2)}};
}

template <class View, int Rank>
inline constexpr bool holds_ints =
    rank_of<View> == Rank && std::is_same_v<typename View::non_const_value_type, int>;

}  // namespace lockstep::detail::batched
