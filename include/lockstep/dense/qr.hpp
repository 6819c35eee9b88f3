#pragma once

// QR in LAPACK's format, least squares, and orthonormal bases. For complex types, ormqr and orgqr
// are LAPACK's unmqr and ungqr. Layouts, errors and options are as in lu.hpp. Unless a call says
// that it waits, it waits as gemm does.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/factor/views.hpp>
#include <lockstep/dense/gemm_options.hpp>
#include <lockstep/dense/lu_results.hpp>

namespace lockstep {

/// Overwrites the m x n matrix A with R, and below its diagonal with the reflectors that make up Q.
/// `tau` has rank 1, and gets their min(m, n) factors.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Tau>
void geqrf(const Space& space, const A& a, const Tau& tau, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, Tau>::type;
  static_assert(is_writable<A> && is_writable<Tau>,
                "lockstep::geqrf: A and tau must not be Views of const");
  const Region region("Lockstep::geqrf");
  qr::geqrf(context_of<T>(space, options), matrix_of<T>(a), qr::tau_of<T>(tau));
}

/// With the arguments of KokkosLapack::geqrf. `info` becomes zero, as errors are thrown.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Tau,
          detail::ViewLike Info>
void geqrf(const Space& space, const A& a, const Tau& tau, const Info& info,
           const GemmOptions& options = {}) {
  lockstep::geqrf(space, a, tau, options);
  Kokkos::deep_copy(space, info, 0);
}

/// C = op(Q) * C (side "L") or C * op(Q) ("R"), for the m x m Q of as many reflectors as `tau` has.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Tau,
          detail::ViewLike C>
void ormqr(const Space& space, const char* side, const char* trans, const A& a, const Tau& tau,
           const C& c, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, Tau, C>::type;
  static_assert(is_writable<C>, "lockstep::ormqr: C must not be a View of const");
  const Region region("Lockstep::ormqr");
  qr::ormqr(context_of<T>(space, options), side, trans, matrix_of<const T>(a),
            qr::tau_of<const T>(tau), matrix_of<T>(c));
}

/// Overwrites A, which is not wider than it is high, with the first columns of that Q.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Tau>
void orgqr(const Space& space, const A& a, const Tau& tau, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, Tau>::type;
  static_assert(is_writable<A>, "lockstep::orgqr: A must not be a View of const");
  const Region region("Lockstep::orgqr");
  qr::orgqr(context_of<T>(space, options), matrix_of<T>(a), qr::tau_of<const T>(tau));
}

/// Finds the X that minimises the norm of op(A) * X - B, or if there are many, the shortest. B has
/// max(m, n) rows, of which the first hold the right-hand sides and then the solutions. A is left
/// with its factors. Throws SingularMatrix, with B as it was, if the triangle's diagonal has a
/// zero, Inf or NaN. It waits to learn that.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B>
void gels(const Space& space, const char* trans, const A& a, const B& b,
          const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B>::type;
  static_assert(is_writable<A> && is_writable<B>,
                "lockstep::gels: A and B must not be Views of const");
  const Region region("Lockstep::gels");
  qr::gels(context_of<T>(space, options), trans, matrix_of<T>(a), matrix_of<T>(b));
}

/// Overwrites A, which is not wider than it is high, with the Q of A = Q * R. Its columns are
/// orthonormal to roundoff whatever the rank of A. It waits, to learn how many passes that takes.
template <detail::ExecutionSpace Space, detail::ViewLike A>
void orthonormalize(const Space& space, const A& a, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A>::type;
  static_assert(is_writable<A>, "lockstep::orthonormalize: A must not be a View of const");
  const Region region("Lockstep::orthonormalize");
  qr::orthonormalize_checked<T>(context_of<T>(space, options), matrix_of<T>(a), nullptr);
}

/// It also writes all of the square R, whose diagonal is real and not negative.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike R>
void orthonormalize(const Space& space, const A& a, const R& r, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, R>::type;
  static_assert(is_writable<A> && is_writable<R>,
                "lockstep::orthonormalize: A and R must not be Views of const");
  const Region region("Lockstep::orthonormalize");
  const Matrix<T> triangle = matrix_of<T>(r);
  qr::orthonormalize_checked(context_of<T>(space, options), matrix_of<T>(a), &triangle);
}

// The same, on the default instance of A's execution space.

template <detail::ViewLike A, detail::ViewLike Tau>
void geqrf(const A& a, const Tau& tau, const GemmOptions& options = {}) {
  lockstep::geqrf(typename A::execution_space(), a, tau, options);
}

template <detail::ViewLike A, detail::ViewLike Tau, detail::ViewLike Info>
void geqrf(const A& a, const Tau& tau, const Info& info, const GemmOptions& options = {}) {
  lockstep::geqrf(typename A::execution_space(), a, tau, info, options);
}

template <detail::ViewLike A, detail::ViewLike Tau, detail::ViewLike C>
void ormqr(const char* side, const char* trans, const A& a, const Tau& tau, const C& c,
           const GemmOptions& options = {}) {
  lockstep::ormqr(typename A::execution_space(), side, trans, a, tau, c, options);
}

template <detail::ViewLike A, detail::ViewLike Tau>
void orgqr(const A& a, const Tau& tau, const GemmOptions& options = {}) {
  lockstep::orgqr(typename A::execution_space(), a, tau, options);
}

template <detail::ViewLike A, detail::ViewLike B>
void gels(const char* trans, const A& a, const B& b, const GemmOptions& options = {}) {
  lockstep::gels(typename A::execution_space(), trans, a, b, options);
}

template <detail::ViewLike A>
void orthonormalize(const A& a, const GemmOptions& options = {}) {
  lockstep::orthonormalize(typename A::execution_space(), a, options);
}

template <detail::ViewLike A, detail::ViewLike R>
void orthonormalize(const A& a, const R& r, const GemmOptions& options = {}) {
  lockstep::orthonormalize(typename A::execution_space(), a, r, options);
}

}  // namespace lockstep
