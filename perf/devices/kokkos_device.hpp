#pragma once

#include <cstddef>

#include <lockstep/dense/gemm.hpp>

#include "devices/device.hpp"
#include "devices/spaces.hpp"
#include "inspect/spaces.hpp"
#include "support/host.hpp"

namespace lockstep::perf {

/// A device that runs everything through the public API, on one execution space.
template <class Space>
class KokkosDevice final : public Device {
  static constexpr bool is_cpu = runs_on_host<Space>;

  template <class Data, class Memory = typename Space::memory_space>
  using Borrowed = Kokkos::View<Data, Kokkos::LayoutLeft, Memory, Kokkos::MemoryUnmanaged>;

 public:
  [[nodiscard]] DeviceInfo info() const override {
    return {!is_cpu, processor_.name(), Space::name(),
            is_cpu ? static_cast<int>(space_.concurrency()) : 0};
  }

  [[nodiscard]] double available_memory() const override {
    return is_cpu ? available_host_memory() : static_cast<double>(processor_.free_bytes());
  }

  [[nodiscard]] std::shared_ptr<void> mirror(HostMatrix& host) const override {
    if (is_cpu) return {std::shared_ptr<void>(), host.bytes().data()};
    return processor_.allocate(host.bytes().size());
  }

  void upload(void* mirror, const HostMatrix& host) const override {
    copy_between<typename Space::memory_space, Kokkos::HostSpace>(mirror, host.bytes().data(),
                                                                  host.bytes().size());
  }

  void download(HostMatrix& host, const void* mirror) const override {
    copy_between<Kokkos::HostSpace, typename Space::memory_space>(host.bytes().data(), mirror,
                                                                  host.bytes().size());
  }

  [[nodiscard]] GemmInfo multiply(const DeviceProduct& p,
                                  const GemmOptions& options) const override {
    GemmOptions on_all_cores = options;
    on_all_cores.threads = host_threads();
    const GemmInfo info = p.type.visit([&](auto zero) {
      using T = decltype(zero);
      const Borrowed<const T**> a(static_cast<const T*>(p.a), p.a_rows(), p.a_cols());
      const Borrowed<const T**> b(static_cast<const T*>(p.b), p.b_rows(), p.b_cols());
      const Borrowed<T**> c(static_cast<T*>(p.c), p.m, p.n);
      return lockstep::gemm(space_, &p.op_a, &p.op_b, T(1), a, b, T(p.beta), c, on_all_cores);
    });
    wait();
    return info;
  }

  [[nodiscard]] const inspect::Processor& processor() const override { return processor_; }

  void wait() const override {
    if constexpr (!is_cpu) space_.fence();
  }

 private:
  template <class To, class From>
  void copy_between(void* to, const void* from, std::size_t bytes) const {
    if constexpr (!is_cpu) {
      Kokkos::deep_copy(space_, Borrowed<char*, To>(static_cast<char*>(to), bytes),
                        Borrowed<const char*, From>(static_cast<const char*>(from), bytes));
      space_.fence();
    }
  }

  Space space_;
  inspect::Processor processor_ = inspect::processor_of(space_, host_threads());
};

}  // namespace lockstep::perf
