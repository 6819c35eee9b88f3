#pragma once

// From the caller's Views and scalars to those of a batch.

#include <lockstep/dense/detail/batched/call.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>

namespace lockstep::detail::batched {

/// A View whose first index is that of the batch, as a matrix, a column or a number for each.
template <class T, class View>
Stored<T> each_of(const View& view) {
  return {const_cast<T*>(reinterpret_cast<const T*>(view.data())),
          extent_in(view, 0),
          extent_in(view, 1),
          extent_in(view, 2),
          {stride_in(view, 0), stride_in(view, 1), stride_in(view, 2)}};
}

/// A View of rank 2 is shared by `count` products.
template <class T, class View>
Stored<T> stored_in(const View& view, Index count) {
  require_rank<2, 3>(view);
  const Stored<T> each = each_of<T>(view);
  if (count_dimensions(view) == 3) return each;
  return {each.data, count, each.count, each.rows, {0, each.steps.matrix, each.steps.row}};
}

}  // namespace lockstep::detail::batched
