#pragma once

// Products and linear systems over MPI, in float, double and their complex types. Every rank of
// the grid makes the same call, which returns when its part of the result is complete. Whatever
// goes wrong on one rank throws the same Error on all; for a wrong argument, before anything is
// written. The options are those of each rank's own products.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/cholesky_results.hpp>
#include <lockstep/dense/gemm_options.hpp>
#include <lockstep/dense/lu_results.hpp>
#include <lockstep/mpi/detail/dispatch.hpp>
#include <lockstep/mpi/grid.hpp>

namespace lockstep::mpi {

/// C = alpha * op(A) * op(B) + beta * C. The three layouts need not agree in blocks or sources.
/// The result describes this rank's products.
template <detail::ExecutionSpace Space, class A, class B, class C>
GemmInfo gemm(const Space& space, const Grid& grid, const char* trans_a, const char* trans_b,
              const typename C::non_const_value_type& alpha, const Distributed<A>& a,
              const Distributed<B>& b, const typename C::non_const_value_type& beta,
              const Distributed<C>& c, const GemmOptions& options = {}) {
  using namespace detail::mpi;
  using T = detail::ScalarOf<C>;
  static_assert(detail::has_tuned_kernels<T>,
                "lockstep::mpi::gemm takes float, double and their complex types");
  auto context = grid_context_of<T>(space, grid, options);
  const auto local = context.adapted([&] {
    return detail::gemm_call<Space>(trans_a, trans_b, alpha, a.local, b.local, beta, c.local);
  });
  const detail::Region region("Lockstep::mpi::gemm");
  return detail::mpi::gemm<T>(context, trans_a, trans_b, local.alpha, {a.layout, local.a},
                              {b.layout, local.b}, local.beta, {c.layout, local.c});
}

/// As lockstep::getrf, for an A with square blocks. Every rank gets all pivots, in host memory.
template <detail::ExecutionSpace Space, class A, detail::ViewLike Pivots>
void getrf(const Space& space, const Grid& grid, const Distributed<A>& a, const Pivots& pivots,
           const GemmOptions& options = {}) {
  using namespace detail::mpi;
  using T = typename detail::SolverScalar<Space, A>::type;
  const detail::Region region("Lockstep::mpi::getrf");
  auto context = grid_context_of<T>(space, grid, options);
  detail::mpi::getrf(context, spread_of<T>(context, a), host_pivots_of<int>(context, pivots));
}

/// As lockstep::getrs. B may have any layout.
template <detail::ExecutionSpace Space, class A, detail::ViewLike Pivots, class B>
void getrs(const Space& space, const Grid& grid, const char* trans, const Distributed<A>& a,
           const Pivots& pivots, const Distributed<B>& b, const GemmOptions& options = {}) {
  using namespace detail::mpi;
  using T = typename detail::SolverScalar<Space, A, B>::type;
  const detail::Region region("Lockstep::mpi::getrs");
  auto context = grid_context_of<T>(space, grid, options);
  detail::mpi::getrs(context, trans, spread_of<const T>(context, a),
                     host_pivots_of<const int>(context, pivots), spread_of<T>(context, b));
}

/// getrf and then getrs. If A is singular, B stays as it was.
template <detail::ExecutionSpace Space, class A, class B, detail::ViewLike Pivots>
void gesv(const Space& space, const Grid& grid, const Distributed<A>& a, const Distributed<B>& b,
          const Pivots& pivots, const GemmOptions& options = {}) {
  using namespace detail::mpi;
  using T = typename detail::SolverScalar<Space, A, B>::type;
  const detail::Region region("Lockstep::mpi::gesv");
  auto context = grid_context_of<T>(space, grid, options);
  detail::mpi::gesv(context, spread_of<T>(context, a), host_pivots_of<int>(context, pivots),
                    spread_of<T>(context, b));
}

/// As lockstep::potrf, for an A with square blocks.
template <detail::ExecutionSpace Space, class A>
void potrf(const Space& space, const Grid& grid, const char* uplo, const Distributed<A>& a,
           const GemmOptions& options = {}) {
  using namespace detail::mpi;
  using T = typename detail::SolverScalar<Space, A>::type;
  const detail::Region region("Lockstep::mpi::potrf");
  auto context = grid_context_of<T>(space, grid, options);
  detail::mpi::potrf(context, uplo, spread_of<T>(context, a));
}

/// As lockstep::potrs. B may have any layout.
template <detail::ExecutionSpace Space, class A, class B>
void potrs(const Space& space, const Grid& grid, const char* uplo, const Distributed<A>& a,
           const Distributed<B>& b, const GemmOptions& options = {}) {
  using namespace detail::mpi;
  using T = typename detail::SolverScalar<Space, A, B>::type;
  const detail::Region region("Lockstep::mpi::potrs");
  auto context = grid_context_of<T>(space, grid, options);
  detail::mpi::potrs(context, uplo, spread_of<const T>(context, a), spread_of<T>(context, b));
}

/// potrf and then potrs. If A is not positive definite, B stays as it was.
template <detail::ExecutionSpace Space, class A, class B>
void posv(const Space& space, const Grid& grid, const char* uplo, const Distributed<A>& a,
          const Distributed<B>& b, const GemmOptions& options = {}) {
  using namespace detail::mpi;
  using T = typename detail::SolverScalar<Space, A, B>::type;
  const detail::Region region("Lockstep::mpi::posv");
  auto context = grid_context_of<T>(space, grid, options);
  detail::mpi::posv(context, uplo, spread_of<T>(context, a), spread_of<T>(context, b));
}

}  // namespace lockstep::mpi
