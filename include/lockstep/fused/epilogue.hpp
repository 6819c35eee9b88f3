#pragma once

// gemm with a flow kernel that is applied to each entry of C as it is written.

#include <tuple>

#include <lockstep/dense/gemm.hpp>
#include <lockstep/fused/detail/epilogue_job.hpp>
#include <lockstep/fused/detail/fused_kernels.hpp>

namespace lockstep {

/// An argument of an epilogue that is values(i) throughout row i of C.
template <detail::ViewLike View>
auto per_row(const View& values) {
  static_assert(detail::has_rank<View, 1>, "lockstep::per_row: the View must be of rank 1");
  return detail::BroadcastVector<View>{values, true};
}

/// An argument of an epilogue that is values(j) throughout column j of C.
template <detail::ViewLike View>
auto per_column(const View& values) {
  static_assert(detail::has_rank<View, 1>, "lockstep::per_column: the View must be of rank 1");
  return detail::BroadcastVector<View>{values, false};
}

/// Makes gemm store kernel(flow, entry, arguments...) in place of each entry. An argument is
/// per_row(v), per_column(v), or a View of C's shape.
template <detail::Method How, bool Exact, class Kernel, class... Arguments>
detail::FlowEpilogue<How, Exact, Kernel, Arguments...> epilogue(
    detail::Strategy<How, Exact> /*strategy*/, const Kernel& kernel,
    const Arguments&... arguments) {
  static_assert(How == detail::Method::branching || How == detail::Method::flattened,
                "lockstep::epilogue: the strategy must be branching or flattened");
  static_assert((detail::is_epilogue_argument<Arguments> && ...),
                "lockstep::epilogue: an argument must be per_row, per_column or a View of rank 2");
  return {kernel, {arguments...}};
}

/// C = kernel(alpha * op(A) * op(B) + beta * C, arguments...), for float and double. In all else it
/// is like the plain gemm.
template <detail::ExecutionSpace Space, detail::ViewLike A, detail::ViewLike B, detail::ViewLike C,
          detail::Method How, bool Exact, class... Parts>
GemmInfo gemm(const Space& space, const char* trans_a, const char* trans_b,
              const typename C::non_const_value_type& alpha, const A& a, const B& b,
              const typename C::non_const_value_type& beta, const C& c,
              const detail::FlowEpilogue<How, Exact, Parts...>& epilogue,
              const GemmOptions& options = {}) {
  using namespace detail;
  auto call = gemm_call<Space>(trans_a, trans_b, alpha, a, b, beta, c);
  const auto job = bind_epilogue<Space>(epilogue, call.c);
  using Bound = std::remove_const_t<decltype(job)>;

  call.finish.state = &job;
  if constexpr (runs_on_host<Space>) {
    call.finish.apply = Bound::finish_patch;
  } else {
    call.finish.kernels = fused_kernels<Space, ScalarOf<C>, Bound>();
  }
  const GemmResult result = dispatch_gemm(space, call, options);
  if (!result.finished) job.sweep(space);
  return result.info;
}

/// The same, on the default instance of C's execution space.
template <detail::ViewLike A, detail::ViewLike B, detail::ViewLike C, detail::Method How,
          bool Exact, class... Parts>
GemmInfo gemm(const char* trans_a, const char* trans_b,
              const typename C::non_const_value_type& alpha, const A& a, const B& b,
              const typename C::non_const_value_type& beta, const C& c,
              const detail::FlowEpilogue<How, Exact, Parts...>& epilogue,
              const GemmOptions& options = {}) {
  return lockstep::gemm(typename C::execution_space(), trans_a, trans_b, alpha, a, b, beta, c,
                        epilogue, options);
}

}  // namespace lockstep
