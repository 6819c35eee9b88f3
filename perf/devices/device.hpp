#pragma once

// A processor as the tool sees it. Only the implementations know about Kokkos or a GPU's runtime.

#include <array>
#include <memory>
#include <string>

#include <lockstep/dense/gemm_options.hpp>

#include "inspect/processor.hpp"
#include "support/host_matrix.hpp"

namespace lockstep::perf {

struct DeviceInfo {
  bool is_gpu;
  std::string name;
  std::string kokkos_space;  ///< empty if this Kokkos cannot run kernels on the device
  int kokkos_threads = 0;    ///< of a CPU

  [[nodiscard]] const char* kind() const { return is_gpu ? "gpu" : "cpu"; }
};

/// Every call waits for its work.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual DeviceInfo info() const = 0;
  [[nodiscard]] virtual double available_memory() const = 0;

  /// Memory on the device for `host`, with no defined content. On a CPU it is `host` itself.
  [[nodiscard]] virtual std::shared_ptr<void> mirror(HostMatrix& host) const = 0;
  virtual void upload(void* mirror, const HostMatrix& host) const = 0;
  virtual void download(HostMatrix& host, const void* mirror) const = 0;

  [[nodiscard]] virtual GemmInfo multiply(const DeviceProduct& product,
                                          const GemmOptions& options) const = 0;

  /// For work that goes straight to a back end, and that the caller must wait for.
  [[nodiscard]] virtual const inspect::Processor& processor() const = 0;
  virtual void wait() const = 0;

  /// Between the host and the device, or within the device.
  void copy(void* to, const void* from, std::size_t bytes) const;

  /// A mirror with the content of `host`.
  [[nodiscard]] std::shared_ptr<void> copy_of(HostMatrix& host) const {
    auto memory = mirror(host);
    upload(memory.get(), host);
    return memory;
  }

  /// Gives `product` copies of A and B, and a mirror of C, which last as long as the result.
  [[nodiscard]] std::array<std::shared_ptr<void>, 3> place(DeviceProduct& product, HostMatrix& a,
                                                           HostMatrix& b, HostMatrix& c) const {
    std::array memory{copy_of(a), copy_of(b), mirror(c)};
    product.a = memory[0].get();
    product.b = memory[1].get();
    product.c = memory[2].get();
    return memory;
  }
};

}  // namespace lockstep::perf
