#include "ode/front.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lockstep::perf::ode {
namespace {

constexpr Index side = 128;
constexpr double tightest = 3e-14;

}  // namespace

double burnt_share(Index cell, int time_step) {
  constexpr double per_cell = 2 * std::numbers::pi / side;
  const Index row = cell / side;
  const Index plane = row / side;
  const double y = per_cell * static_cast<double>(row % side);
  const double z = per_cell * static_cast<double>(plane);
  const double wrinkle = 0.06 * std::sin(2 * y + std::cos(z)) + 0.04 * std::sin(3 * z - y);
  const double ahead = static_cast<double>(cell % side) - side * (0.5 + wrinkle) - 0.25 * time_step;
  return 1 / (1 + std::exp(2 * ahead));
}

std::vector<double> Front::states(std::span<const Index> cells, int time_step) const {
  const Index n = std::ssize(fresh);
  std::vector<double> y(cells.size() * n);
  for_each_index(std::ssize(cells), [&](Index c) {
    const double share = burnt_share(cells[c], time_step);
    for (Index i = 0; i < n; ++i) y[c * n + i] = (1 - share) * fresh[i] + share * burnt[i];
  });
  return y;
}

Sample::Sample(const Front& front, Index cells, const HostIntegrator& exact)
    : unknowns_(std::ssize(front.fresh)) {
  constexpr Index in_front = 96;
  constexpr Index elsewhere = 32;
  for (Index draw = 0; std::ssize(cells_) < in_front + elsewhere && draw < 100 * in_front; ++draw) {
    const auto cell = static_cast<Index>(random_bits(7, draw) % cells);
    const double share = burnt_share(cell, 1);
    if (draw < elsewhere || share * (1 - share) > 1e-5) cells_.push_back(cell);
  }
  after_ = before_ = front.states(cells_, 1);
  exact(cells_, after_, tightest);
}

double Sample::error_of_sample(std::span<const double> y) const {
  Verdict worst;
  for (std::size_t e = 0; e < y.size(); ++e) {
    worst.add(std::abs(y[e] - after_[e]) / (std::abs(after_[e]) + least_size), true);
  }
  return worst.error;
}

double Sample::error_of_field(std::span<const double> y) const {
  if (std::ranges::any_of(y, [](double x) { return !std::isfinite(x); })) return NAN;
  std::vector<double> own;
  for (const Index cell : cells_) {
    own.insert(own.end(), &y[cell * unknowns_], &y[cell * unknowns_] + unknowns_);
  }
  return error_of_sample(own);
}

double Sample::error_of(const HostIntegrator& integrator, double tolerance) const {
  std::vector<double> y = before_;
  integrator(cells_, y, tolerance);
  return error_of_sample(y);
}

double Sample::tolerance_for(const HostIntegrator& integrator, double error) const {
  // A step in tolerance overshoots, so the peer may be less accurate by that step.
  constexpr double step = std::numbers::sqrt2;
  double tolerance = std::max(4 * error, tightest);
  while (tolerance > tightest && !(error_of(integrator, tolerance) <= step * error)) {
    tolerance /= step;
  }
  return tolerance;
}

double tolerance_of(const std::string& input) {
  return input == "physical" ? 1e-6 : std::stod(input.substr(input.find('-') + 1));
}

Classic with_ode_variants(Classic classic) {
  classic.variants = {"plain", "auto", "vendor-differences", "vendor"};
  classic.cpu_variants = {"vendor-differences", "vendor"};
  classic.inputs = {"tolerance-1e-4", "tolerance-1e-8", "tolerance-1e-10", "physical"};
  classic.by_default = false;
  classic.has_own_vendor = true;
  return classic;
}

}  // namespace lockstep::perf::ode
