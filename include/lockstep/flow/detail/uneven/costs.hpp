#pragma once

// From the counts that a loop's body returns, or from the user's keys, to the paths that sort the
// next call's elements.

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <lockstep/core/detail/bits.hpp>
#include <lockstep/flow/detail/launch/grid.hpp>

namespace lockstep::detail {

inline constexpr int cost_classes = 64;
inline constexpr int balanced_paths = 2 * cost_classes;

/// Four steps for each doubling, and 0 at 1.
LOCKSTEP_INLINE int logarithm_of(float x) {
  return (bit_cast<std::int32_t>(x) - bit_cast<std::int32_t>(1.0F)) >> 21;
}

struct CostClass {
  template <class Count>
  LOCKSTEP_INLINE std::uint8_t operator()(Count count) const {
    const auto size = static_cast<float>(count);
    return size >= 1 ? static_cast<std::uint8_t>(lesser(logarithm_of(size) + 1, cost_classes - 1))
                     : 0;
  }
};

struct PathOfKey {
  template <class Key>
  LOCKSTEP_INLINE std::uint8_t operator()(Key key) const {
    if constexpr (std::is_floating_point_v<Key>) {
      return (*this)(logarithm_of(std::fabs(static_cast<float>(key))));
    } else {
      return static_cast<unsigned>(key) % balanced_paths;
    }
  }
};

/// The dearest come first. An element beside a much dearer one may be where a front moves next, so
/// it runs apart from the others of its cost, and cannot hold them up.
template <int Rank>
struct PredictPaths {
  static constexpr int much_dearer = 4;

  const std::uint8_t* costs;
  Index known;  ///< how many positions have a cost
  Point<Rank> strides;
  std::uint8_t* paths;

  KOKKOS_FUNCTION void operator()(Index position) const {
    int path = 0;
    if (position < known) {
      const int own = costs[position];
      bool is_near_front = false;
      for (int d = 0; d < Rank; ++d) {
        const Index before = position - strides[d];
        const Index after = position + strides[d];
        is_near_front |= costs[before >= 0 ? before : position] >= own + much_dearer;
        is_near_front |= costs[after < known ? after : position] >= own + much_dearer;
      }
      path = balanced_paths - 1 - (2 * own + (is_near_front ? 1 : 0));
    }
    // Another stream may not have written the costs yet.
    paths[position] = PathOfKey{}(path);
  }
};

}  // namespace lockstep::detail
