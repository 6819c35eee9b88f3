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
/// no conversion. A single element that `Jumps` skips the work that it does not need, in the maths
/// too, and gets the same bits as one that does not. The last parameter is as in Register.
template <class T, int Width, Rounding How = Rounding::contracted, bool Masked = (Width != 1),
          Purpose For = Purpose::transform, bool Jumps = (Width == 1 && !Masked),
          int SimdBytes = simd_bytes>
struct LaneGroup {
  using Widest = T;
  using Machine = Register<T, Width>;
  static constexpr int width = Width;
  static constexpr Rounding rounding = How;
  static constexpr bool is_masked = Masked;
  static constexpr Purpose purpose = For;
  static constexpr bool jumps = Jumps;

  /// For the library's own variables, which are assigned in every lane.
  using Unmasked = LaneGroup<T, Width, How, false, Purpose::transform, Jumps>;
  using Probe = LaneGroup<T, Width, Rounding::contracted, true, Purpose::probe>;
};

}  // namespace lockstep::detail
