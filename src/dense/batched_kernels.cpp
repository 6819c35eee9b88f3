#include <vector>

#include <lockstep/dense/detail/batched/systems.hpp>
#include <lockstep/dense/detail/batched/tuned_kernels.hpp>

#include "cpu/batched/multiply.hpp"
#include "cpu/processor.hpp"
#if defined(LOCKSTEP_HAS_CUDA)
#include "cuda/batched/factor.hpp"
#include "cuda/batched/multiply.hpp"
#include "gpu/engines.hpp"
#endif

namespace lockstep::detail::batched {
namespace {

template <class T>
std::vector<TunedKernel<T>> detect_cpu_kernels() {
  using cpu::batched::multiply;
  std::vector<TunedKernel<T>> found;
#if defined(__x86_64__)
  if (cpu::may_use(cpu::Isa::avx512)) found.push_back({"cpu-avx512", multiply<T, 64>});
  if (cpu::may_use(cpu::Isa::avx2)) found.push_back({"cpu-avx2", multiply<T, 32>});
#endif
#if defined(__aarch64__)
  found.push_back({"cpu-neon", multiply<T, 16>});
#else
  found.push_back({"cpu-baseline", multiply<T, 16>});
#endif
  return found;
}

}  // namespace

template <class T>
std::span<const TunedKernel<T>> tuned_kernels(const Queue& queue) {
  if (queue.kind == Queue::Kind::host) {
    static const auto on_cpu = detect_cpu_kernels<T>();
    return on_cpu;
  }
#if defined(LOCKSTEP_HAS_CUDA)
  // A GPU that has no engine is one that the build holds no code for.
  if (queue.kind == Queue::Kind::gpu && !gpu::engines<T>(queue.device).empty()) {
    static constexpr TunedKernel<T> on_cuda[] = {{"cuda-fma", gpu::cuda::batched::multiply<T>}};
    return on_cuda;
  }
#endif
  return {};
}

template <class T>
bool try_tuned([[maybe_unused]] const Queue& queue, [[maybe_unused]] const Factorings<T>& job) {
#if defined(LOCKSTEP_HAS_CUDA)
  const bool suits = job.a.count > 0 && job.a.rows <= gpu::cuda::batched::most_order_in_warp;
  if (suits && queue.kind == Queue::Kind::gpu && !gpu::engines<T>(queue.device).empty()) {
    gpu::cuda::batched::factor_in_warps(queue, job);
    return true;
  }
#endif
  return false;
}

#define LOCKSTEP_INSTANTIATE(T)                                \
  template bool try_tuned(const Queue&, const Factorings<T>&); \
  template std::span<const TunedKernel<T>> tuned_kernels(const Queue&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::batched
