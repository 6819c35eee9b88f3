#pragma once

// From an execution space to a Context: on a tuned back end where one may be used, and otherwise
// on the portable one.

#include <memory>
#include <span>
#include <type_traits>

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/contract/self_test.hpp>
#include <lockstep/dense/detail/level3/gemm_driver.hpp>
#include <lockstep/dense/detail/portable/engine.hpp>
#include <lockstep/dense/detail/portable/leaf_engine.hpp>

namespace lockstep::detail {

template <class T, class Space>
Context<T> portable_context(const Space& space, const GemmOptions& options, const char* reason) {
  struct Kernels {
    PortableEngine<Space, T> products;
    std::conditional_t<has_tuned_kernels<T>, PortableLeafEngine<Space, T>, Space> passes;
    Backend<T> backend{&products};
    explicit Kernels(const Space& own) : products(own), passes(own) {}
  };
  const auto kernels = std::make_shared<Kernels>(space);
  if constexpr (has_tuned_kernels<T>) kernels->backend.leaves = &kernels->passes;
  kernels->backend.why_portable =
      options.algorithm == Algorithm::portable ? "the options ask for it" : reason;
  Context<T> context(kernels->backend, queue_of(space), allocator_of(space), options);
  context.owner = kernels;
  return context;
}

/// On the first of the `tuned` back ends, if that may be used.
template <class T, class Space>
Context<T> choose_context(std::span<const Backend<T>> tuned, const Space& space, const Queue& queue,
                          const GemmOptions& options) {
  if (options.algorithm == Algorithm::portable) return portable_context<T>(space, options, "");
  if (tuned.empty()) return portable_context<T>(space, options, why_no_backend(queue));
  const Backend<T>& best = tuned.front();
  if (best.traits.self_test != nullptr &&
      !passes_self_test<T>({*best.engine, queue}, {PortableEngine<Space, T>(space), queue})) {
    return portable_context<T>(space, options, "the tuned engine has failed its self-check");
  }
  // The CPU's kernels run on the calling thread, outside the instance's own order.
  if constexpr (runs_on_host<Space>) wait_for(space);
  return {best, queue, allocator_of(space), options};
}

/// The result refers to `space`.
template <class T, class Space>
Context<T> context_of(const Space& space, const GemmOptions& options) {
  if constexpr (has_tuned_kernels<T>) {
    const Queue queue = queue_of(space);
    return choose_context(backends<T>(queue), space, queue, options);
  } else {
    return portable_context<T>(space, options,
                               "the tuned engines take float, double and their complex types");
  }
}

// The library holds these, so a caller's file compiles no kernel.
#define LOCKSTEP_CONTEXT_OF(T, Space, ...) \
  __VA_ARGS__ template Context<T> context_of<T, Space>(const Space&, const GemmOptions&);
#define LOCKSTEP_DECLARE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_CONTEXT_OF, Space, extern)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE

template <class Space, class T>
GemmResult dispatch_gemm(const Space& space, const GemmCall<T>& call, const GemmOptions& options) {
  const Region region("Lockstep::gemm");
  return run_gemm(context_of<T>(space, options), call);
}

}  // namespace lockstep::detail
