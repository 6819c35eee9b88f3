#pragma once

// The solvers of this folder for a whole batch, under the rules of dense/lu_batched.hpp. info(i)
// becomes the status that the call in a kernel would return for system i, from its matrix alone.

#include <lockstep/dense/lu_batched.hpp>

namespace lockstep {

/// potrf on the lower ("L") or upper ("U") triangle of each A(i, :, :).
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Info>
void potrf_batched(const Space& space, const char* uplo, const A& a, const Info& info,
                   const BatchSizes& sizes = {}) {
  using namespace detail::small;
  using Views = BatchViews<Space, A>;
  dispatch(space, Jobs<typename Views::T>::potrf(uplo, {.numbers = {Views::matrices(a)},
                                                        .info = Views::ints(info),
                                                        .sizes = sizes.on<Space>()}));
}

template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B>
void potrs_batched(const Space& space, const char* uplo, const A& a, const B& b,
                   const BatchSizes& sizes = {}) {
  using namespace detail::small;
  using Views = BatchViews<Space, A>;
  dispatch(space, Jobs<typename Views::T>::potrs(
                      uplo, {.numbers = {Views::template matrices<false>(a), Views::sides(b)},
                             .sizes = sizes.on<Space>()}));
}

/// Least squares for each real m x n matrix, with its rank in ranks(i). Each B has max(m, n) rows,
/// and A stays as it is.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B,
          detail::ViewLike Ranks, detail::ViewLike Info>
void gels_batched(const Space& space, const A& a, const B& b, const Ranks& ranks, const Info& info,
                  const BatchSizes& sizes = {}, double tolerance = -1) {
  using namespace detail::small;
  using Views = BatchViews<Space, A>;
  static_assert(!detail::is_complex<typename Views::T>, "lockstep::gels_batched: A must be real");
  dispatch(space, Jobs<typename Views::T>::gels(
                      tolerance, {{Views::template matrices<false>(a), Views::sides(b)},
                                  Views::ints(ranks),
                                  Views::ints(info),
                                  sizes.on<Space>()}));
}

/// The eigenvalues of each real symmetric matrix in values(i, :), in ascending order. With jobz
/// "V", A becomes the eigenvectors, and with "N" it stays as it is.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike Values,
          detail::ViewLike Info>
void syev_batched(const Space& space, const char* jobz, const char* uplo, const A& a,
                  const Values& values, const Info& info, const BatchSizes& sizes = {}) {
  using namespace detail::small;
  using Views = BatchViews<Space, A>;
  using T = typename Views::T;
  static_assert(!detail::is_complex<T>, "lockstep::syev_batched: A must be real");
  dispatch(space,
           Jobs<T>::syev(jobz, uplo,
                         {.numbers = {Views::matrices(a), Views::template vectors<T>(values)},
                          .info = Views::ints(info),
                          .sizes = sizes.on<Space>()}));
}

/// Tridiagonal systems, whose diagonals have n - 1, n and n - 1 entries and are overwritten.
template <detail::ExecutionSpace Space, detail::ViewLike Lower, detail::ViewLike Diagonal,
          detail::ViewLike Upper, detail::ViewLike B, detail::ViewLike Info>
void gtsv_batched(const Space& space, const Lower& lower, const Diagonal& diagonal,
                  const Upper& upper, const B& b, const Info& info, const BatchSizes& sizes = {}) {
  using namespace detail::small;
  using Views = BatchViews<Space, Diagonal>;
  using T = typename Views::T;
  dispatch(space, Jobs<T>::gtsv({.numbers = {Views::template vectors<T>(lower),
                                             Views::template vectors<T>(diagonal),
                                             Views::template vectors<T>(upper), Views::sides(b)},
                                 .info = Views::ints(info),
                                 .sizes = sizes.on<Space>()}));
}

// The same, on the default instance of the first View's execution space.

template <detail::ViewLike A, class... Rest>
void potrf_batched(const char* uplo, const A& a, const Rest&... rest) {
  lockstep::potrf_batched(typename A::execution_space(), uplo, a, rest...);
}

template <detail::ViewLike A, class... Rest>
void potrs_batched(const char* uplo, const A& a, const Rest&... rest) {
  lockstep::potrs_batched(typename A::execution_space(), uplo, a, rest...);
}

template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike Ranks, detail::ViewLike Info>
void gels_batched(const A& a, const B& b, const Ranks& ranks, const Info& info,
                  const BatchSizes& sizes = {}, double tolerance = -1) {
  lockstep::gels_batched(typename A::execution_space(), a, b, ranks, info, sizes, tolerance);
}

template <detail::ViewLike A, class... Rest>
void syev_batched(const char* jobz, const char* uplo, const A& a, const Rest&... rest) {
  lockstep::syev_batched(typename A::execution_space(), jobz, uplo, a, rest...);
}

template <detail::ViewLike Lower, class... Rest>
void gtsv_batched(const Lower& lower, const Rest&... rest) {
  lockstep::gtsv_batched(typename Lower::execution_space(), lower, rest...);
}

}  // namespace lockstep
