#include "devices/machine.hpp"

#include "devices/bare_gpu.hpp"
#include "devices/kokkos_device.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

constexpr bool kokkos_has_gpu = !runs_on_host<Kokkos::DefaultExecutionSpace>;

std::string gpu_obstacle() {
  return kokkos_has_gpu ? inspect::gpu_obstacle() : bare_gpu_obstacle();
}

#if KOKKOS_VERSION >= 30700
Kokkos::InitializationSettings settings(int gpu = -1) {
  Kokkos::InitializationSettings result;
  if (gpu >= 0) result.set_device_id(gpu);
  return result.set_disable_warnings(true);
}
#else
Kokkos::InitArguments settings(int gpu = -1) { return {-1, -1, gpu}; }
#endif

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
// Kokkos::initialize aborts if it finds no GPU, so then the host spaces are started one by one.
// Kokkos offers no public way to do so.
void start_host_spaces() {
  Kokkos::Impl::pre_initialize(settings());
#if defined(KOKKOS_ENABLE_SERIAL)
  Kokkos::Serial::impl_initialize(settings());
#endif
#if defined(KOKKOS_ENABLE_OPENMP)
  Kokkos::OpenMP::impl_initialize(settings());
#endif
  Kokkos::Impl::post_initialize(settings());
}

void stop_host_spaces() {
  Kokkos::Impl::pre_finalize();
#if defined(KOKKOS_ENABLE_OPENMP)
  Kokkos::OpenMP::impl_finalize();
#endif
#if defined(KOKKOS_ENABLE_SERIAL)
  Kokkos::Serial::impl_finalize();
#endif
  Kokkos::Impl::post_finalize();
}
#else
void start_host_spaces() { Kokkos::initialize(settings()); }
void stop_host_spaces() { Kokkos::finalize(); }
#endif

}  // namespace

Machine::Machine(bool wants_gpu, int gpu) {
  if (gpu >= 0) inspect::use_gpu(gpu);
  why_no_gpu_ = wants_gpu ? gpu_obstacle() : "only the CPU was asked for";
  if (why_no_gpu_.empty()) {
    Kokkos::initialize(settings(gpu));
    if constexpr (kokkos_has_gpu) {
      gpu_ = std::make_unique<KokkosDevice<Kokkos::DefaultExecutionSpace>>();
    } else {
      gpu_ = make_bare_gpu();
    }
  } else {
    start_host_spaces();
  }
  cpu_ = std::make_unique<KokkosDevice<Kokkos::DefaultHostExecutionSpace>>();
}

Machine::~Machine() {
  cpu_.reset();
  gpu_.reset();
  if (why_no_gpu_.empty()) {
    Kokkos::finalize();
  } else {
    stop_host_spaces();
  }
}

std::string Machine::kokkos_version() { return dotted(KOKKOS_VERSION); }

}  // namespace lockstep::perf
