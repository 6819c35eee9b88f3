#pragma once

// C = alpha * op(A) * op(B) + beta * C on small matrices, inside the caller's own kernel.
//
// op is 'N', 'T' or 'C'. A, B and C are rank-2 Views of one scalar type, in any layouts, and C
// shares no element with A or B. With beta = 0, C is not read; with alpha = 0, A and B are not.
// Shapes that disagree fail to compile if they are static, and call Kokkos::abort otherwise.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/batched/in_kernel.hpp>

namespace lockstep {

/// The calling thread does all of it.
template <char TransA = 'N', char TransB = 'N', detail::AnyView A, detail::AnyView B,
          detail::AnyView C>
LOCKSTEP_INLINE void gemm_in_thread(const typename C::non_const_value_type& alpha, const A& a,
                                    const B& b, const typename C::non_const_value_type& beta,
                                    const C& c) {
  using namespace detail::batched;
  constexpr int rows = tile_side<fixed_extent<C, 0>, 4>;
  constexpr int cols = tile_side<fixed_extent<C, 1>, 4>;
  const auto product = product_of<TransA, TransB>(alpha, a, b, beta, c);
  for (detail::Index j = 0; j < product.extents.n; j += cols) {
    for (detail::Index i = 0; i < product.extents.m; i += rows) {
      multiply_tile<rows, cols>(product, 0, i, j);
    }
  }
}

/// All threads and vector lanes of the team call it with the same arguments, and share the work.
/// It has no barrier: call team.team_barrier() between it and another use of what it writes.
template <char TransA = 'N', char TransB = 'N', class Team, detail::AnyView A, detail::AnyView B,
          detail::AnyView C>
LOCKSTEP_INLINE void gemm_in_team(const Team& team, const typename C::non_const_value_type& alpha,
                                  const A& a, const B& b,
                                  const typename C::non_const_value_type& beta, const C& c) {
  using namespace detail::batched;
  constexpr int most = LOCKSTEP_GPU_PASS ? 2 : 4;  // a GPU's team has many threads to keep busy
  constexpr int rows = tile_side<fixed_extent<C, 0>, most>;
  constexpr int cols = tile_side<fixed_extent<C, 1>, most>;
  const auto product = product_of<TransA, TransB>(alpha, a, b, beta, c);
  const auto tiles = static_cast<int>(count_tiles<rows, cols>(product.extents));
  Kokkos::parallel_for(Kokkos::TeamVectorRange(team, tiles),
                       [&](int tile) { multiply_tile<rows, cols>(product, 0, tile); });
}

}  // namespace lockstep
