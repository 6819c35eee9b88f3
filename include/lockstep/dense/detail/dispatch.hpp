#pragma once

// Chooses the engine for an execution space and a scalar type.

#include <span>

#include <lockstep/core/detail/allocator_of.hpp>
#include <lockstep/dense/detail/gemm_driver.hpp>
#include <lockstep/dense/detail/portable_engine.hpp>
#include <lockstep/dense/detail/trial.hpp>
#include <lockstep/dense/detail/tuned_engines.hpp>

namespace lockstep::detail {

template <class Space, class T>
bool is_trusted(const Space& space, const Queue& queue, const RatedEngine<T>& rated) {
  if (rated.traits.trial == nullptr) return true;
  return passes_trial<T>({*rated.engine, queue}, {PortableEngine<Space, T>(space), queue});
}

/// The first of the tuned engines, ready for work, or null if it may not be used.
template <class Space, class T>
const RatedEngine<T>* usable(std::span<const RatedEngine<T>> tuned, const Space& space,
                             const Queue& queue, const GemmOptions& options) {
  if (options.algorithm == Algorithm::portable || tuned.empty()) return nullptr;
  if (!is_trusted(space, queue, tuned.front())) return nullptr;
  // The CPU engine runs on the calling thread, outside the instance's own order.
  if constexpr (runs_on_host<Space>) wait_for(space);
  return &tuned.front();
}

template <class T>
const char* why_portable(bool has_engines, const Queue& queue, const GemmOptions& options) {
  if (options.algorithm == Algorithm::portable) return "the options ask for it";
  if (!has_tuned_engines<T>) return "the tuned engines take float, double and their complex types";
  return has_engines ? "the tuned engine has failed its self-check" : why_no_engine(queue);
}

template <class Space, class T>
GemmResult run_on_best(std::span<const RatedEngine<T>> tuned, const Space& space,
                       const Queue& queue, const GemmCall<T>& call, const GemmOptions& options) {
  if constexpr (has_tuned_engines<T>) {
    if (const RatedEngine<T>* const rated = usable(tuned, space, queue, options)) {
      return run_gemm(*rated, queue, allocator_of(space), call, options);
    }
  }
  const PortableEngine<Space, T> portable(space);
  GemmResult result = run_gemm<T>({&portable}, queue, allocator_of(space), call, options);
  result.info.why_portable = why_portable<T>(!tuned.empty(), queue, options);
  return result;
}

template <class Space, class T>
GemmResult dispatch_gemm(const Space& space, const GemmCall<T>& call, const GemmOptions& options) {
  const Region region("Lockstep::gemm");
  const Queue queue = queue_of(space);
  std::span<const RatedEngine<T>> tuned;
  if constexpr (has_tuned_engines<T>) tuned = tuned_engines<T>(queue);
  return run_on_best(tuned, space, queue, call, options);
}

// The library holds these, so a caller's file compiles no kernel.
#define LOCKSTEP_DISPATCH_GEMM(T, Space, ...)                                               \
  __VA_ARGS__ template GemmResult dispatch_gemm<Space, T>(const Space&, const GemmCall<T>&, \
                                                          const GemmOptions&);
#define LOCKSTEP_DECLARE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_GEMM, Space, extern)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE

}  // namespace lockstep::detail
