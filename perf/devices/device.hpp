#pragma once

// A processor as the tool sees it. Only the implementations know about Kokkos or a GPU's runtime.

#include <array>
#include <memory>
#include <string>

#include <lockstep/core/detail/workspace_lease.hpp>
#include <lockstep/dense/detail/level3/gemm_call.hpp>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// C = op(A) * op(B) + beta * C, of dense column-major matrices in a device's memory.
struct DeviceProduct {
  ScalarType type;
  Index m;
  Index n;
  Index k;
  const void* a = nullptr;
  const void* b = nullptr;
  void* c = nullptr;
  char op_a = 'N';
  char op_b = 'N';
  double beta = 0;

  /// The rows and columns that A has in memory. Likewise for B.
  [[nodiscard]] Index a_rows() const { return op_a == 'N' ? m : k; }
  [[nodiscard]] Index a_cols() const { return op_a == 'N' ? k : m; }
  [[nodiscard]] Index b_rows() const { return op_b == 'N' ? k : n; }
  [[nodiscard]] Index b_cols() const { return op_b == 'N' ? n : k; }

  /// Of the standard product, whatever the method, so that rates compare as times do.
  [[nodiscard]] double flops() const {
    return (type.complex ? 8 : 2) * static_cast<double>(m) * static_cast<double>(n) *
           static_cast<double>(k);
  }

  /// As the library sees it below the API. The result refers to this product.
  template <class T>
  [[nodiscard]] detail::GemmCall<T> call() const {
    return {&op_a,
            &op_b,
            T(1),
            {static_cast<const T*>(a), a_rows(), a_cols(), {1, a_rows()}},
            {static_cast<const T*>(b), b_rows(), b_cols(), {1, b_rows()}},
            T(static_cast<detail::RealOf<T>>(beta)),
            {static_cast<T*>(c), m, n, {1, m}}};
  }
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

  // For work that goes straight to an engine, and that the caller must wait for.
  [[nodiscard]] virtual detail::Queue queue() const = 0;
  [[nodiscard]] virtual detail::Allocator allocator() const = 0;
  virtual void wait() const = 0;

  /// A mirror with the content of `host`.
  [[nodiscard]] std::shared_ptr<void> copy_of(HostMatrix& host) const {
    auto copy = mirror(host);
    upload(copy.get(), host);
    return copy;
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
