#pragma once

// The library's dealings with residues, which the API keeps to itself.

#include <string>

#include "dense/residues/driver.hpp"

#include "devices/device.hpp"

namespace lockstep::perf {

struct ResidueReport {
  const char* engine = "";  ///< empty if the device has none
  detail::residues::Outcome outcome = {};

  /// Such as "14 moduli, Strassen, blocks of 8192 x 4096".
  [[nodiscard]] std::string method() const;

  /// One sentence on why residues are used, or are not.
  [[nodiscard]] std::string reason() const;
};

/// What gemm would do if the entries were evenly scaled. It reads none.
ResidueReport foresee_residues(const Device& device, const DeviceProduct& product,
                               const GemmOptions& options);

/// What gemm would do with these entries.
ResidueReport examine_residues(const Device& device, const DeviceProduct& product,
                               const GemmOptions& options);

/// With this depth of Strassen. Waits, and throws if residues are refused.
ResidueReport multiply_by_residues(const Device& device, const DeviceProduct& product, int depth,
                                   Workspace& workspace);

}  // namespace lockstep::perf
