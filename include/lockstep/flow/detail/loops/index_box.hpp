#pragma once

// A Kokkos policy's indices.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <lockstep/flow/detail/launch/grid.hpp>

namespace lockstep::detail {

template <class Policy>
struct PolicyTraits {
  static_assert(!std::is_same_v<Policy, Policy>,
                "lockstep: the policy must be a RangePolicy or an MDRangePolicy; inside a "
                "team kernel, use lockstep::for_lanes");
};

template <class... Properties>
struct PolicyTraits<Kokkos::RangePolicy<Properties...>> {
  using Policy = Kokkos::RangePolicy<Properties...>;
  static constexpr int rank = 1;
  static constexpr bool first_is_fastest = true;

  static Index begin(const Policy& policy, int /*d*/) { return policy.begin(); }
  static Index end(const Policy& policy, int /*d*/) { return policy.end(); }
};

template <class... Properties>
struct PolicyTraits<Kokkos::MDRangePolicy<Properties...>> {
  using Policy = Kokkos::MDRangePolicy<Properties...>;
  static constexpr int rank = Policy::rank;
  static constexpr bool first_is_fastest = Policy::inner_direction == Kokkos::Iterate::Left;

  static Index begin(const Policy& policy, int d) { return policy.m_lower[d]; }
  static Index end(const Policy& policy, int d) { return policy.m_upper[d]; }
};

/// Kokkos's default is unsigned, with which `i - 1 < 0` would never hold.
template <class Policy, class Given = typename Policy::index_type>
using IndexOf =
    std::conditional_t<std::is_signed_v<Given> && sizeof(Given) == 8, std::int64_t, int>;

/// In the order of the traversal, the fastest first.
template <int Rank>
struct IndexBox {
  Point<Rank> begin;
  Grid<Rank> grid;
};

template <bool FirstIsFastest, class Policy>
auto index_box(const Policy& policy) {
  using Traits = PolicyTraits<Policy>;
  IndexBox<Traits::rank> box{};
  box.grid.size = 1;
  for (int d = 0; d < Traits::rank; ++d) {
    const int own = FirstIsFastest ? d : Traits::rank - 1 - d;
    const Index begin = Traits::begin(policy, own);
    const Index end = Traits::end(policy, own);
    box.begin[d] = begin;
    box.grid.extents[d] = end > begin ? end - begin : 0;
    box.grid.size *= box.grid.extents[d];
  }
  return box;
}

/// Throws Error if an index does not fit the type that for_each gives its body.
template <class Policy>
void check_indices(std::string_view label, const Policy& policy) {
  using Traits = PolicyTraits<Policy>;
  using Limits = std::numeric_limits<IndexOf<Policy>>;
  for (int d = 0; d < Traits::rank; ++d) {
    const Index begin = Traits::begin(policy, d);
    const Index end = Traits::end(policy, d);
    if (begin >= Limits::min() && end <= Limits::max()) continue;
    throw Error("lockstep::for_each(\"" + std::string(label) + "\"): the indices from " +
                std::to_string(begin) + " to " + std::to_string(end) +
                " do not fit an int; give the policy Kokkos::IndexType<std::int64_t>");
  }
}

}  // namespace lockstep::detail
