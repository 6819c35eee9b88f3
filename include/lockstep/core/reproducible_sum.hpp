#pragma once

#include <type_traits>

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/core/detail/fold.hpp>

namespace lockstep {

/// The sum of a View of rank 1, with the same bits on every device and number of threads. The order
/// of the additions depends only on the View's length. It waits for `space`.
template <detail::ExecutionSpace Space, detail::ViewLike X>
[[nodiscard]] typename X::non_const_value_type reproducible_sum(const Space& space, const X& x) {
  using namespace detail;
  using T = typename X::non_const_value_type;
  static_assert(has_rank<X, 1>, "lockstep::reproducible_sum: the View must be of rank 1");
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                "lockstep::reproducible_sum: the View must hold float or double");
  static_assert(can_access<Space, X>,
                "lockstep::reproducible_sum: the execution space cannot access the View");
  require_rank<1>(x);
  const auto size = static_cast<Index>(x.extent(0));
  if (size == 0) return 0;
  if (x.data() == nullptr) throw Error("lockstep::reproducible_sum: the View has no memory");

  const Region region("Lockstep::reproducible_sum");
  const Queue queue = queue_of(space);
  refuse_capture(queue, "reproducible_sum");
  const WorkspaceLease memory(nullptr, queue, allocator_of(space),
                              sizeof(T) * ceil_div(size, fold_fan_in));
  auto* const partials = reinterpret_cast<T*>(memory.data());
  fold<Fold::sum, Space, T>(space, x.data(), stride_in(x, 0), size, partials, partials);
  return read_one(space, partials);
}

/// The same, on the default instance of the View's execution space.
template <detail::ViewLike X>
[[nodiscard]] typename X::non_const_value_type reproducible_sum(const X& x) {
  return lockstep::reproducible_sum(typename X::execution_space(), x);
}

}  // namespace lockstep
