#include <lockstep/kernels/exact_riemann.hpp>
#include <lockstep/kernels/hllc.hpp>
#include <lockstep/kernels/limiters.hpp>

#include "flow/gas.hpp"
#include "flow/runner.hpp"

namespace lockstep::perf {

FlowRun prepare_limiter(Limiter kind, const FlowMemory& memory) {
  using enum Limiter;
  if (kind == minmod) return usual_variants(memory, kernels::Minmod{}, PlainLimiter<minmod>{});
  if (kind == van_leer) return usual_variants(memory, kernels::VanLeer{}, PlainLimiter<van_leer>{});
  if (kind == superbee) {
    return usual_variants(memory, kernels::Superbee{}, PlainLimiter<superbee>{});
  }
  return usual_variants(memory, kernels::MonotonizedCentral{}, PlainLimiter<monotonized_central>{});
}

FlowRun prepare_hllc(const FlowMemory& memory) {
  return usual_variants(memory, kernels::Hllc{}, PlainHllc{});
}

FlowRun prepare_riemann(const FlowMemory& memory) {
  return usual_variants(memory, kernels::ExactRiemann{}, PlainRiemann{});
}

}  // namespace lockstep::perf
