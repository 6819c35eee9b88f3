#pragma once

// Linear systems, by LU with partial pivoting. Matrices may have any layouts, and right-hand sides
// rank 1 or 2. A wrong argument throws Error before anything is written. The options are those of
// the products inside. Each call waits for `space`, to learn whether A is singular; on a GPU the
// solution itself may still be queued on return.

#include <type_traits>

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/factor/views.hpp>
#include <lockstep/dense/gemm_options.hpp>
#include <lockstep/dense/lu_results.hpp>

namespace lockstep {

/// Overwrites the m x n matrix A with the L and U of P * A = L * U. As in LAPACK, row i was swapped
/// with row pivots(i) - 1. Throws SingularMatrix, with the factors complete, if a pivot is zero or
/// not finite.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Pivots>
void getrf(const Space& space, const A& a, const Pivots& pivots, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A>::type;
  static_assert(is_writable<A>, "lockstep::getrf: A must not be a View of const");
  const Region region("Lockstep::getrf");
  lu::getrf(context_of<T>(space, options), matrix_of<T>(a), lu::pivots_of<int, Space>(pivots));
}

/// Overwrites B with the X of op(A) * X = B, given what getrf has made of A.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Pivots,
          detail::ViewLike B>
void getrs(const Space& space, const char* trans, const A& a, const Pivots& pivots, const B& b,
           const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B>::type;
  static_assert(is_writable<B>, "lockstep::getrs: B must not be a View of const");
  const Region region("Lockstep::getrs");
  lu::getrs(context_of<T>(space, options), trans, matrix_of<const T>(a),
            lu::pivots_of<const int, Space>(pivots), matrix_of<T>(b));
}

/// getrf and then getrs, with the arguments of KokkosLapack::gesv. If A is singular, B stays as it
/// was.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B,
          detail::ViewLike Pivots>
void gesv(const Space& space, const A& a, const B& b, const Pivots& pivots,
          const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B>::type;
  static_assert(is_writable<A> && is_writable<B>,
                "lockstep::gesv: A and B must not be Views of const");
  const Region region("Lockstep::gesv");
  lu::gesv(context_of<T>(space, options), matrix_of<T>(a), lu::pivots_of<int, Space>(pivots),
           matrix_of<T>(b));
}

/// Solves A * X = B in double precision, with factors in single precision that it keeps in the
/// workspace. If refinement does not converge, it factors a copy of A in double precision.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike X>
Refinement gesv_mixed(const Space& space, const A& a, const B& b, const X& x,
                      const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B, X>::type;
  static_assert(std::is_same_v<RealOf<T>, double>,
                "lockstep::gesv_mixed: the scalar type must be double or its complex type");
  static_assert(is_writable<X>, "lockstep::gesv_mixed: X must not be a View of const");
  const Region region("Lockstep::gesv_mixed");
  const lu::MixedContexts<T> contexts{context_of<T>(space, options),
                                      context_of<lu::SingleOf<T>>(space, options),
                                      context_of<double>(space, options)};
  return lu::gesv_mixed(contexts, matrix_of<const T>(a), matrix_of<const T>(b), matrix_of<T>(x));
}

// The same, on the default instance of A's execution space.

template <detail::ViewLike A, detail::ViewLike Pivots>
void getrf(const A& a, const Pivots& pivots, const GemmOptions& options = {}) {
  lockstep::getrf(typename A::execution_space(), a, pivots, options);
}

template <detail::ViewLike A, detail::ViewLike Pivots, detail::ViewLike B>
void getrs(const char* trans, const A& a, const Pivots& pivots, const B& b,
           const GemmOptions& options = {}) {
  lockstep::getrs(typename A::execution_space(), trans, a, pivots, b, options);
}

template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike Pivots>
void gesv(const A& a, const B& b, const Pivots& pivots, const GemmOptions& options = {}) {
  lockstep::gesv(typename A::execution_space(), a, b, pivots, options);
}

template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike X>
Refinement gesv_mixed(const A& a, const B& b, const X& x, const GemmOptions& options = {}) {
  return lockstep::gesv_mixed(typename A::execution_space(), a, b, x, options);
}

}  // namespace lockstep
