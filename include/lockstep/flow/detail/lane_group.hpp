#pragma once

#include <lockstep/core/detail/halves.hpp>

namespace lockstep::detail {

enum class Rounding {
  contracted,  ///< the compiler fuses products and sums as it likes
  repeatable,  ///< it fuses none, so the bits are the same under every strategy on one machine
  exact,       ///< and on every machine
};

/// What the kernel is being run for.
enum class Purpose { loop, transform, refill, probe, profile };

/// Lanes of this width compute nothing. They write each operation down, for reduced_equation.
inline constexpr int traced = 0;

/// The elements that run a kernel together, one in each lane. `T` is the type whose conditions need
/// no conversion. Unless they are `Masked`, a single element jumps over the arms that it does not
/// take.
template <class T, int Width, Rounding How = Rounding::contracted, bool Masked = (Width != 1),
          Purpose For = Purpose::transform>
struct LaneGroup {
  using Widest = T;
  using Machine = Register<T, Width>;
  static constexpr int width = Width;
  static constexpr Rounding rounding = How;
  static constexpr bool is_masked = Masked;
  static constexpr Purpose purpose = For;

  /// For the library's own variables, which are assigned in every lane.
  using Unmasked = LaneGroup<T, Width, How, false>;
  using Probe = LaneGroup<T, Width, Rounding::contracted, true, Purpose::probe>;
};

}  // namespace lockstep::detail
