#pragma once

#include <memory>
#include <string>

#include "devices/device.hpp"

namespace lockstep::perf {

/// Starts Kokkos for as long as it lives, and offers the devices. A process can have only one.
class Machine {
 public:
  /// Without `wants_gpu`, it leaves any GPU alone. A negative `gpu` is the default one.
  explicit Machine(bool wants_gpu, int gpu = -1);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  [[nodiscard]] const Device& cpu() const { return *cpu_; }

  /// Null if there is none, and then why_no_gpu() says why.
  [[nodiscard]] const Device* gpu() const { return gpu_.get(); }
  [[nodiscard]] const std::string& why_no_gpu() const { return why_no_gpu_; }

  static std::string kokkos_version();

 private:
  std::string why_no_gpu_;
  std::unique_ptr<Device> cpu_;
  std::unique_ptr<Device> gpu_;
};

}  // namespace lockstep::perf
