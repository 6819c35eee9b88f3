#pragma once

// From a strategy to the kernel's numbers and its control.

#include <algorithm>
#include <type_traits>

#include <lockstep/flow/detail/control/branching.hpp>
#include <lockstep/flow/detail/control/flattening.hpp>
#include <lockstep/flow/detail/method.hpp>

namespace lockstep::detail {

template <Method How, Rounding Round, bool OnCpu, class Widest, Purpose For>
struct MethodTraits {
  static constexpr bool flattens = How == Method::flattened || How == Method::flattened_scalar ||
                                   How == Method::flattened_arithmetic;
  static constexpr bool regroups = How == Method::regrouped || How == Method::regrouped_globally;
  static constexpr bool is_single =
      !OnCpu || How == Method::branching || How == Method::flattened_scalar;
  static constexpr int registers = How == Method::wider ? 4 : How == Method::wide ? 2 : 1;
  static constexpr int most_lanes = 32;  // a word has one bit for each
  static constexpr int width =
      is_single ? 1 : std::min(registers * simd_bytes / int{sizeof(Widest)}, most_lanes);

  using Group =
      LaneGroup<Widest, width, Round, (width > 1 || flattens), regroups ? Purpose::refill : For>;
  using Number = std::conditional_t<How == Method::branching && Round == Rounding::contracted,
                                    Widest, Lanes<Widest, Group>>;

  static constexpr Blending blending = How == Method::flattened_arithmetic ? Blending::arithmetic
                                       : flattens                          ? Blending::reduced
                                                                           : Blending::skipping;
  /// A GPU's hardware skips the arms that no thread of a warp takes.
  using Control =
      std::conditional_t<width == 1 && !flattens, Branching<Number>, Flattening<Number, blending>>;
};

}  // namespace lockstep::detail
