#include "cuda/batched/solvers.hpp"

#include "cuda/batched/cholesky.cuh"
#include "cuda/batched/lu.cuh"
#include "cuda/batched/moves.cuh"
#include "cuda/batched/substitution.cuh"

namespace lockstep::detail::gpu::cuda::batched {

template <class T>
detail::batched::SolverKernels<T> solver_kernels(std::size_t shared_bytes) {
  constexpr int width = panel_width<T>;
  int rows = most_panel_rows;
  while (static_cast<std::size_t>(bytes_for_lu<T>(rows, width, true)) > shared_bytes) rows -= 32;
  return {.width = width,
          .most_order = 2 * width,
          .most_rows = rows,
          .factor_lu = factor_lu<T>,
          .factor_cholesky = factor_cholesky<T>,
          .swap = swap<T>,
          .substitute = substitute<T>,
          .solve_vectors = solve_vectors<T>,
          .copy = copy<T>};
}

#define LOCKSTEP_INSTANTIATE(T) \
  template detail::batched::SolverKernels<T> solver_kernels<T>(std::size_t);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::detail::gpu::cuda::batched
