#pragma once

// Chooses the engine for an execution space and a scalar type.

#include <lockstep/core/detail/kokkos.hpp>
#include <lockstep/dense/detail/gemm_driver.hpp>
#include <lockstep/dense/detail/portable_engine.hpp>
#include <lockstep/dense/detail/tuned_engines.hpp>

namespace lockstep::detail {

template <class Space, class T>
GemmResult dispatch_gemm(const Space& space, const GemmCall<T>& call, const GemmOptions& options) {
  const Region region("Lockstep::gemm");
  const Queue queue = queue_of(space);
  if constexpr (has_tuned_engines<T>) {
    const auto tuned = tuned_engines<T>(queue);
    if (options.algorithm != Algorithm::portable && !tuned.empty()) {
      // The CPU engine runs on the calling thread, outside the instance's own order.
      if constexpr (runs_on_host<Space>) wait_for(space);
      return run_gemm(tuned.front(), queue, allocator_of(space), call, options);
    }
  }
  const PortableEngine<Space, T> portable(space);
  return run_gemm<T>({&portable}, queue, allocator_of(space), call, options);
}

// The library holds these, so a caller's file compiles no kernel.
#define LOCKSTEP_DISPATCH_GEMM(T, Space, ...)                                               \
  __VA_ARGS__ template GemmResult dispatch_gemm<Space, T>(const Space&, const GemmCall<T>&, \
                                                          const GemmOptions&);
#define LOCKSTEP_DECLARE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_GEMM, Space, extern)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE

}  // namespace lockstep::detail
