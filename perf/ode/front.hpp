#pragma once

// A field of mixtures of fresh and burnt gas, with a wrinkled front between the two, and the check
// of a sample of its cells. None of this needs Kokkos.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "classics/classic.hpp"
#include "peers/cvode.hpp"

namespace lockstep::perf::ode {

/// An unknown's error counts relative to its size plus this.
inline constexpr double least_size = 1e-6;

/// Of a cell in a box of rows of 128, which the front crosses in a quarter of a cell each time
/// step.
double burnt_share(Index cell, int time_step);

struct Front {
  std::vector<double> fresh;
  std::vector<double> burnt;
  double interval;

  /// Their unknowns, one cell after another.
  [[nodiscard]] std::vector<double> states(std::span<const Index> cells, int time_step) const;
};

/// Advances the states of some cells on the host, with this tolerance.
using HostIntegrator =
    std::function<void(std::span<const Index> cells, std::span<double> y, double tolerance)>;

/// Cells from all parts of the front, and their results at the second time step.
class Sample {
 public:
  Sample(const Front& front, Index cells, const HostIntegrator& exact);

  /// The greatest among the sample, given all cells' results. It is NaN if any cell has a NaN.
  [[nodiscard]] double error_of_field(std::span<const double> y) const;
  [[nodiscard]] double error_of(const HostIntegrator& integrator, double tolerance) const;

  /// The loosest tolerance with which `integrator` is about as accurate as this, or else the
  /// tightest.
  [[nodiscard]] double tolerance_for(const HostIntegrator& integrator, double error) const;

 private:
  [[nodiscard]] double error_of_sample(std::span<const double> y) const;

  Index unknowns_;
  std::vector<Index> cells_;
  std::vector<double> before_;
  std::vector<double> after_;
};

/// What an input's name asks for.
double tolerance_of(const std::string& input);

/// With the variants and inputs that the three workloads share.
Classic with_ode_variants(Classic classic);

}  // namespace lockstep::perf::ode
