#pragma once

// The BLAS's products with a symmetric or Hermitian matrix. Only its lower ("L") or upper ("U")
// triangle is read or written, and a Hermitian one has a real diagonal, whatever is stored. For
// real types the two kinds are the same. The other matrices may have rank 1, for one column. A
// wrong argument throws Error before anything is written, and a call waits as gemm does.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/dispatch.hpp>
#include <lockstep/dense/detail/level3/routines.hpp>
#include <lockstep/dense/detail/view_adapter.hpp>
#include <lockstep/dense/gemm_options.hpp>

namespace lockstep {

/// C = alpha * op(A) * op(B) + beta * C, for a square C.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void gemmt(const Space& space, const char* uplo, const char* trans_a, const char* trans_b,
           const detail::ValueOf<C>& alpha, const A& a, const B& b, const detail::ValueOf<C>& beta,
           const C& c, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, C, A, B>::type;
  static_assert(is_writable<C>, "lockstep::gemmt: C must not be a View of const");
  const Region region("Lockstep::gemmt");
  run_gemmt<T>(context_of<T>(space, options), uplo,
               {trans_a, trans_b, scalar_for<C>(alpha), matrix_of<const T>(a),
                matrix_of<const T>(b), scalar_for<C>(beta), matrix_of<T>(c)});
}

/// C = alpha * A * A^T + beta * C (trans "N"), or with A^T * A ("T").
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike C>
void syrk(const Space& space, const char* uplo, const char* trans, const detail::ValueOf<C>& alpha,
          const A& a, const detail::ValueOf<C>& beta, const C& c, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, C, A>::type;
  static_assert(is_writable<C>, "lockstep::syrk: C must not be a View of const");
  const Region region("Lockstep::syrk");
  run_syrk(context_of<T>(space, options), Structure::symmetric, uplo, trans, scalar_for<C>(alpha),
           matrix_of<const T>(a), scalar_for<C>(beta), matrix_of<T>(c));
}

/// C = alpha * A * A^H + beta * C (trans "N"), or with A^H * A ("C").
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike C>
void herk(const Space& space, const char* uplo, const char* trans, detail::RealValueOf<C> alpha,
          const A& a, detail::RealValueOf<C> beta, const C& c, const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, C, A>::type;
  static_assert(is_writable<C>, "lockstep::herk: C must not be a View of const");
  const Region region("Lockstep::herk");
  run_syrk(context_of<T>(space, options), Structure::hermitian, uplo, trans, scalar_for<C>(alpha),
           matrix_of<const T>(a), scalar_for<C>(beta), matrix_of<T>(c));
}

/// C = alpha * A * B^T + alpha * B * A^T + beta * C (trans "N"), or with A^T * B and B^T * A ("T").
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void syr2k(const Space& space, const char* uplo, const char* trans, const detail::ValueOf<C>& alpha,
           const A& a, const B& b, const detail::ValueOf<C>& beta, const C& c,
           const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, C, A, B>::type;
  static_assert(is_writable<C>, "lockstep::syr2k: C must not be a View of const");
  const Region region("Lockstep::syr2k");
  run_syr2k(context_of<T>(space, options), Structure::symmetric, uplo, trans, scalar_for<C>(alpha),
            matrix_of<const T>(a), matrix_of<const T>(b), scalar_for<C>(beta), matrix_of<T>(c));
}

/// C = alpha * A * B^H + conj(alpha) * B * A^H + beta * C (trans "N"), or with A^H * B and B^H * A
/// ("C").
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void her2k(const Space& space, const char* uplo, const char* trans, const detail::ValueOf<C>& alpha,
           const A& a, const B& b, detail::RealValueOf<C> beta, const C& c,
           const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, C, A, B>::type;
  static_assert(is_writable<C>, "lockstep::her2k: C must not be a View of const");
  const Region region("Lockstep::her2k");
  run_syr2k(context_of<T>(space, options), Structure::hermitian, uplo, trans, scalar_for<C>(alpha),
            matrix_of<const T>(a), matrix_of<const T>(b), scalar_for<C>(beta), matrix_of<T>(c));
}

/// C = alpha * A * B + beta * C (side "L"), or with B * A ("R"), for a symmetric A.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void symm(const Space& space, const char* side, const char* uplo, const detail::ValueOf<C>& alpha,
          const A& a, const B& b, const detail::ValueOf<C>& beta, const C& c,
          const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B, C>::type;
  static_assert(is_writable<C>, "lockstep::symm: C must not be a View of const");
  const Region region("Lockstep::symm");
  run_symm(context_of<T>(space, options), Structure::symmetric, side, uplo, scalar_for<C>(alpha),
           matrix_of<const T>(a), matrix_of<const T>(b), scalar_for<C>(beta), matrix_of<T>(c));
}

/// The same, for a Hermitian A.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void hemm(const Space& space, const char* side, const char* uplo, const detail::ValueOf<C>& alpha,
          const A& a, const B& b, const detail::ValueOf<C>& beta, const C& c,
          const GemmOptions& options = {}) {
  using namespace detail;
  using T = typename SolverScalar<Space, A, B, C>::type;
  static_assert(is_writable<C>, "lockstep::hemm: C must not be a View of const");
  const Region region("Lockstep::hemm");
  run_symm(context_of<T>(space, options), Structure::hermitian, side, uplo, scalar_for<C>(alpha),
           matrix_of<const T>(a), matrix_of<const T>(b), scalar_for<C>(beta), matrix_of<T>(c));
}

// The same, on the default instance of C's execution space.

template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void gemmt(const char* uplo, const char* trans_a, const char* trans_b,
           const detail::ValueOf<C>& alpha, const A& a, const B& b, const detail::ValueOf<C>& beta,
           const C& c, const GemmOptions& options = {}) {
  lockstep::gemmt(typename C::execution_space(), uplo, trans_a, trans_b, alpha, a, b, beta, c,
                  options);
}

template <detail::ViewLike A, detail::ViewLike C>
void syrk(const char* uplo, const char* trans, const detail::ValueOf<C>& alpha, const A& a,
          const detail::ValueOf<C>& beta, const C& c, const GemmOptions& options = {}) {
  lockstep::syrk(typename C::execution_space(), uplo, trans, alpha, a, beta, c, options);
}

template <detail::ViewLike A, detail::ViewLike C>
void herk(const char* uplo, const char* trans, detail::RealValueOf<C> alpha, const A& a,
          detail::RealValueOf<C> beta, const C& c, const GemmOptions& options = {}) {
  lockstep::herk(typename C::execution_space(), uplo, trans, alpha, a, beta, c, options);
}

template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void syr2k(const char* uplo, const char* trans, const detail::ValueOf<C>& alpha, const A& a,
           const B& b, const detail::ValueOf<C>& beta, const C& c,
           const GemmOptions& options = {}) {
  lockstep::syr2k(typename C::execution_space(), uplo, trans, alpha, a, b, beta, c, options);
}

template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void her2k(const char* uplo, const char* trans, const detail::ValueOf<C>& alpha, const A& a,
           const B& b, detail::RealValueOf<C> beta, const C& c, const GemmOptions& options = {}) {
  lockstep::her2k(typename C::execution_space(), uplo, trans, alpha, a, b, beta, c, options);
}

template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void symm(const char* side, const char* uplo, const detail::ValueOf<C>& alpha, const A& a,
          const B& b, const detail::ValueOf<C>& beta, const C& c, const GemmOptions& options = {}) {
  lockstep::symm(typename C::execution_space(), side, uplo, alpha, a, b, beta, c, options);
}

template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike C>
void hemm(const char* side, const char* uplo, const detail::ValueOf<C>& alpha, const A& a,
          const B& b, const detail::ValueOf<C>& beta, const C& c, const GemmOptions& options = {}) {
  lockstep::hemm(typename C::execution_space(), side, uplo, alpha, a, b, beta, c, options);
}

}  // namespace lockstep
