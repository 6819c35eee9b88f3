#pragma once

#include <limits>
#include <type_traits>

#include <lockstep/core/detail/macros.hpp>

namespace lockstep {

/// A setting for each of N unknowns. It is made from one value for all, or from N values.
template <class T, int N>
class PerUnknown {
 public:
  LOCKSTEP_INLINE constexpr PerUnknown(T for_all) {
    for (T& value : values_) value = for_all;
  }

  template <class... Rest>
  LOCKSTEP_INLINE constexpr PerUnknown(T first, T second, Rest... rest)
      : values_{first, second, static_cast<T>(rest)...} {
    static_assert(2 + sizeof...(Rest) == N,
                  "lockstep::integrate: give one value for all unknowns, or one for each");
  }

  LOCKSTEP_INLINE constexpr T& operator[](int unknown) { return values_[unknown]; }
  LOCKSTEP_INLINE constexpr const T& operator[](int unknown) const { return values_[unknown]; }

 private:
  T values_[N] = {};
};

namespace detail {
inline constexpr double unlimited_step = std::numeric_limits<double>::infinity();
}

/// For a system of at most N unknowns.
template <int N>
struct OdeOptions {
  /// Each step keeps the error of an unknown y near absolute + relative |y|, or below.
  double relative = 1e-6;
  PerUnknown<double, N> absolute = 1e-12;

  PerUnknown<bool, N> non_negative = false;

  /// For each cell and call, with the rejected ones.
  int most_steps = 100'000;

  /// For right-hand sides with short pulses, which a long step could pass without noticing.
  double longest_step = detail::unlimited_step;

  /// Whether a call of `integrate` waits, and throws IntegrationFailed if any cell has failed.
  bool throws = true;
};

}  // namespace lockstep
