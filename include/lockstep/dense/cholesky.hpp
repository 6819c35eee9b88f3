#pragma once

// Positive definite systems, by Cholesky's method. Only the lower ("L") or upper ("U") triangle of
// A is read or written. Layouts, errors, options and waiting are as in lu.hpp.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/cholesky_results.hpp>
#include <lockstep/dense/detail/factor/views.hpp>
#include <lockstep/dense/gemm_options.hpp>
#include <lockstep/dense/lu_results.hpp>

namespace lockstep {

/// Overwrites that triangle with the L of A = L * L^H, or the U of A = U^H * U. Throws
/// NotPositiveDefinite if a pivot is not positive and finite; the columns before it are then
/// factored, as far down as its row.
template <detail::ExecutionSpace Space, detail::ViewLike A>
void potrf(const Space& space, const char* uplo, const A& a, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A>::type;
  static_assert(is_writable<A>, "lockstep::potrf: A must not be a View of const");
  const Region region("Lockstep::potrf");
  cholesky::potrf(context_of<T>(space, options), uplo, matrix_of<T>(a));
}

/// Overwrites B with the X of A * X = B, given what potrf has made of A. Throws SingularMatrix if
/// the factor has a zero, Inf or NaN on its diagonal.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B>
void potrs(const Space& space, const char* uplo, const A& a, const B& b,
           const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B>::type;
  static_assert(is_writable<B>, "lockstep::potrs: B must not be a View of const");
  const Region region("Lockstep::potrs");
  cholesky::potrs(context_of<T>(space, options), uplo, matrix_of<const T>(a), matrix_of<T>(b));
}

/// potrf and then potrs. If A is not positive definite, B stays as it was.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B>
void posv(const Space& space, const char* uplo, const A& a, const B& b,
          const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B>::type;
  static_assert(is_writable<A> && is_writable<B>,
                "lockstep::posv: A and B must not be Views of const");
  const Region region("Lockstep::posv");
  cholesky::posv(context_of<T>(space, options), uplo, matrix_of<T>(a), matrix_of<T>(b));
}

// The same, on the default instance of A's execution space.

template <detail::ViewLike A>
void potrf(const char* uplo, const A& a, const GemmOptions& options = {}) {
  lockstep::potrf(typename A::execution_space(), uplo, a, options);
}

template <detail::ViewLike A, detail::ViewLike B>
void potrs(const char* uplo, const A& a, const B& b, const GemmOptions& options = {}) {
  lockstep::potrs(typename A::execution_space(), uplo, a, b, options);
}

template <detail::ViewLike A, detail::ViewLike B>
void posv(const char* uplo, const A& a, const B& b, const GemmOptions& options = {}) {
  lockstep::posv(typename A::execution_space(), uplo, a, b, options);
}

}  // namespace lockstep
