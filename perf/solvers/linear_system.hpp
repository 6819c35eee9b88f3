#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include <lockstep/dense/lu_results.hpp>

#include "devices/device.hpp"
#include "inspect/routines.hpp"

namespace lockstep::perf {

/// A X = B in a device's memory. Every call waits for its work.
class LinearSystem {
 public:
  /// It refers to A and B. If it `repeats`, a GPU keeps a second A, so that reset() is quick.
  LinearSystem(const Device& device, HostMatrix& a, const HostMatrix& b, bool repeats = false);

  /// Of memory, on the host and again on a GPU. A mixed solve may have to fall back.
  static double bytes(ScalarType type, double n, double sides, bool is_mixed);

  /// The operations that HPL credits.
  static double flops(ScalarType type, double n) {
    return (type.complex ? 4 : 1) * (2 * n / 3 + 1.5) * n * n;
  }

  /// Undoes all of the following.
  void reset();

  // These throw SingularMatrix.
  void factor(GemmOptions options);
  void solve_factored();
  Refinement solve(bool is_mixed);  ///< in place of both; only double precision can be mixed

  [[nodiscard]] HostMatrix solution() const;

  /// The engine of the products that do not go by residues.
  [[nodiscard]] std::string_view engine() const;

  // For another library to factor.
  [[nodiscard]] void* matrix() const { return system_.a; }
  [[nodiscard]] int* pivots() const { return system_.pivots; }

 private:
  const Device& device_;
  const HostMatrix& a_;
  const HostMatrix& b_;
  std::shared_ptr<void> second_a_;
  std::array<std::shared_ptr<void>, 4> memory_;  ///< A, B, X and the pivots
  inspect::DeviceSystem system_;
  Workspace for_library_;
};

std::string account_of(const Refinement& refinement);

}  // namespace lockstep::perf
