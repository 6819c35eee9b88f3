#pragma once

#include <memory>

#include "inspect/scaling.hpp"
#include "ranks/world.hpp"
#include "support/timing.hpp"

namespace lockstep::perf {

/// The three rates that the model needs of these ranks. All measure together, so that what they
/// share counts as shared.
class Rates {
 public:
  /// They are for products of this order, with these blocks.
  Rates(const Device& device, const mpi::Grid& grid, Index order, Index block);

  /// Takes one more sample of each.
  void measure();

  [[nodiscard]] double predict(int strassen_depth) const;

 private:
  const Device& device_;
  const mpi::Grid& grid_;
  inspect::scaling::Task task_;
  inspect::scaling::Ranks ranks_;
  Shape step_;
  HostMatrix host_;
  std::shared_ptr<void> memory_;
  Sampler product_;
  Sampler copy_;
  Sampler message_;
};

}  // namespace lockstep::perf
