#pragma once

// From the caller's Views and scalars to those of a batch, on the host or in a kernel.

#include <lockstep/dense/detail/batched/call.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>

namespace lockstep::detail::batched {

/// A View of rank 2 is shared by `count` products.
template <class T, class View>
LOCKSTEP_INLINE Stored<T> stored_in(const View& view, Index count) {
  constexpr int row = rank_of<View> == 3 ? 1 : 0;
  const Steps steps{row == 1 ? static_cast<Index>(view.stride(0)) : 0,
                    static_cast<Index>(view.stride(row)), static_cast<Index>(view.stride(row + 1))};
  return {reinterpret_cast<T*>(view.data()), row == 1 ? static_cast<Index>(view.extent(0)) : count,
          static_cast<Index>(view.extent(row)), static_cast<Index>(view.extent(row + 1)), steps};
}

template <class View>
LOCKSTEP_INLINE ScalarOf<View> weight_for(const typename View::non_const_value_type& value) {
  return *reinterpret_cast<const ScalarOf<View>*>(&value);
}

}  // namespace lockstep::detail::batched
