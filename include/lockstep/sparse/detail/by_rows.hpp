#pragma once

// The product in whole rows.

#include <string>

#include <lockstep/core/detail/launch.hpp>

namespace lockstep::detail::sparse {

template <class AnyProduct>
struct ThreadPerRow {
  AnyProduct product;

  KOKKOS_FUNCTION void operator()(Index row) const {
    typename AnyProduct::Scalar sum = 0;
    const Index end = product.end(row);
    for (Index entry = product.begin(row); entry < end; ++entry) sum += product.term(entry);
    product.finish(row, sum);
  }
};

template <class AnyProduct>
struct LanesPerRow {
  using T = typename AnyProduct::Scalar;

  AnyProduct product;
  Index rows;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index row = Index{team.league_rank()} * team.team_size() + team.team_rank();
    if (row >= rows) return;
    T sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, product.begin(row), product.end(row)),
        [&](Index entry, T& own) { own += product.term(entry); }, sum);
    Kokkos::single(Kokkos::PerThread(team), [&] { product.finish(row, sum); });
  }
};

/// `lanes` is a power of two. A CPU has none: its threads take whole rows as they get free.
template <class Space, class AnyProduct>
void multiply_by_lanes(const std::string& label, const Space& space, const AnyProduct& product,
                       Index rows, int lanes) {
  if constexpr (runs_on_host<Space>) {
    for_each_index<Kokkos::Dynamic>(label, space, rows, ThreadPerRow<AnyProduct>{product});
  } else {
    const int per_team = 256 / lanes;
    const Kokkos::TeamPolicy<Space> policy(space, static_cast<int>(ceil_div(rows, per_team)),
                                           per_team, lanes);
    const auto lock = lock_team_scratch();
    launch_kernel(label, policy, LanesPerRow<AnyProduct>{product, rows});
  }
}

}  // namespace lockstep::detail::sparse
