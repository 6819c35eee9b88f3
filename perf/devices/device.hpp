#pragma once

// A processor as the tool sees it. Only the implementations know about Kokkos or CUDA.

#include <memory>
#include <string>

#include <lockstep/dense/gemm_options.hpp>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// C = A * B, of dense column-major matrices in a device's memory.
struct DeviceProduct {
  ScalarType type;
  Index m;
  Index n;
  Index k;
  const void* a;
  const void* b;
  void* c;
};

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

  /// A mirror with the content of `host`.
  [[nodiscard]] std::shared_ptr<void> copy_of(HostMatrix& host) const {
    auto copy = mirror(host);
    upload(copy.get(), host);
    return copy;
  }
};

}  // namespace lockstep::perf
