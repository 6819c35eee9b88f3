#pragma once

// Whether and how gemm takes a product by residues.

#include <optional>
#include <string>

#include <lockstep/dense/gemm_options.hpp>

#include "inspect/plans.hpp"

namespace lockstep::inspect {

struct ResidueReport {
  const char* engine;  ///< empty if the processor has none
  bool is_accepted;
  std::string reason;  ///< a few sentences on how residues are used, or why they are not
  int moduli;

  // Of the plan, if it has got as far as one.
  std::string method = {};  ///< such as "14 moduli, Strassen, blocks of 8192 x 4096"
  double seconds = 0;
  std::size_t workspace_bytes = 0;
};

/// What gemm would do if the entries were evenly scaled. It reads none.
ResidueReport foresee_residues(const Processor& processor, const DeviceProduct& product,
                               const GemmOptions& options);

/// What gemm would do with these entries.
ResidueReport examine_residues(const Processor& processor, const DeviceProduct& product,
                               const GemmOptions& options);

/// With this depth of Strassen. Waits, and throws Error if the host refuses residues. Returns the
/// engine's name.
const char* multiply_by_residues(const Processor& processor, const DeviceProduct& product,
                                 int depth, Workspace& workspace);

/// The product by residues, for evenly scaled entries, if the processor can compute it so. Its
/// time is by the built-in costs.
std::optional<Candidate> residue_candidate(const Processor& processor, const DeviceProduct& work,
                                           Workspace& workspace);

}  // namespace lockstep::inspect
