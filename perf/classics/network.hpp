#pragma once

// A small network of tanh layers, and what it should compute.

#include <array>
#include <vector>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// Matrices are by columns. Those of samples have a row for each, and weights a row for each input
/// and one more for the bias.
struct Network {
  static constexpr int layers = 3;
  static constexpr std::array<Index, layers + 1> widths{63, 127, 127, 16};
  static constexpr float learning_rate = 1;

  /// With random weights, inputs and targets.
  explicit Network(Index batch);

  Index samples;
  std::array<std::vector<float>, layers> weights;
  std::vector<float> inputs;
  std::vector<float> targets;

  /// In double precision, like the next.
  [[nodiscard]] std::vector<double> outputs() const;

  /// Of all layers' weights in a row, by one step of gradient descent on half the mean squared
  /// error.
  [[nodiscard]] std::vector<double> changes() const;
};

}  // namespace lockstep::perf
