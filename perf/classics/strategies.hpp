#pragma once

#include <string>

#include <lockstep/flow/math.hpp>
#include <lockstep/flow/transform.hpp>

#include "classics/benchmark.hpp"

namespace lockstep::perf {

/// Runs a flow kernel as the variant `branching`, `flattened`, or if it `Diverges`, `regrouped`.
template <bool Diverges, class Space, class... Rest>
void transform_as(const std::string& variant, const Space& space, const Rest&... rest) {
  if (variant == "branching") transform(variant, space, branching, rest...);
  if (variant == "flattened") transform(variant, space, flattened, rest...);
  if constexpr (Diverges) {
    if (variant == "regrouped") transform(variant, space, regrouped, rest...);
  }
}

/// 0, 1, 2 and so on: the input of a kernel that needs only to know its element.
template <class Space>
Array<int, Space> numbers_below(const Space& space, Index count) {
  return to_view(space, tabulated<int>(count, [](Index i) { return i; }));
}

}  // namespace lockstep::perf
