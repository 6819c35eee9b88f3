#pragma once

#include <numbers>

#include <lockstep/flow/detail/math/format.hpp>

namespace lockstep::detail::math {

template <class Real>
struct Ln2 {
  using Scalar = typename Real::Scalar;

  static constexpr Scalar whole = std::numbers::ln2_v<Scalar>;
  static constexpr Scalar inverse = std::numbers::log2e_v<Scalar>;
  /// ln 2 = high + low, where `high` is short enough that any exponent times it is exact.
  // NOLINTNEXTLINE(modernize-use-std-numbers): these are its leading bits only
  static constexpr Scalar high = is_double<Real> ? 0x1.62e42fefa38p-1 : 0x1.62e4p-1;
  static constexpr Scalar low = is_double<Real> ? 0x1.ef35793c7673p-45 : 0x1.7f7d1cp-20;
};

}  // namespace lockstep::detail::math
