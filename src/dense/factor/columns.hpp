#pragma once

#include "dense/level3/blocks.hpp"

namespace lockstep::detail {

struct Columns {
  Index begin;
  Index end;

  [[nodiscard]] Index count() const { return end - begin; }

  /// At most so many.
  [[nodiscard]] Columns first(Index most) const { return {begin, lesser(begin + most, end)}; }
  [[nodiscard]] Columns left_half(Index unit) const { return first(first_half(count(), unit)); }
  [[nodiscard]] Columns after(Columns left) const { return {left.end, end}; }
};

}  // namespace lockstep::detail
