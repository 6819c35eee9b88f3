#pragma once

// A flow workload: a kernel, its data, and an oracle that shares no code with the library.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

using FlowInputs = std::array<double, 10>;

struct FlowAnswer {
  std::array<double, 8> outputs;
  std::array<double, 8>
      scales;   ///< the size of the terms of each output; errors are relative to it
  double path;  ///< elements with equal values take the same arms
};

/// Matrices in a device's memory, with a row per element and a column per input or output.
struct FlowMemory {
  bool on_gpu;
  std::string label;
  Index elements;
  const double* inputs;
  double* outputs;
};

/// Runs a variant and waits for it.
using FlowRun = std::function<void(const std::string& variant)>;

class Random {
 public:
  explicit Random(Index seed) : generator_(seed) {}
  double between(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(generator_);
  }

 private:
  std::mt19937_64 generator_;
};

struct FlowProblem {
  std::string name;
  Index inputs;
  Index outputs;
  bool first_input_is_int = false;  ///< the device then gets its column as ints

  std::function<FlowInputs(Random&)> random;
  std::function<FlowInputs(Index element)> physical;
  std::function<FlowAnswer(const FlowInputs&, Index element)> answer;  ///< in long double
  double tolerance = 16;                                               ///< in epsilons

  std::function<FlowRun(const FlowMemory&)> prepare;
  std::vector<std::string> more_variants = {};

  // Not powers of two: all columns would share cache sets, which hurts scalar code most.
  Index cpu_size = 100'000;
  Index gpu_size = 10'000'000;
};

std::vector<FlowProblem> flow_problems();

/// A row per element and a column per input.
///   "shuffled": independent random states, which take all of the kernel's arms in no order.
///   "sorted":   the same states, grouped by path.
///   "physical": neighbouring cells or particles, as a simulation would hold them.
///   "strays-N%": sorted, but with that share of the elements shuffled.
HostMatrix flow_inputs(const FlowProblem& problem, const std::string& input, Index elements);

FlowInputs inputs_of_element(const HostMatrix& inputs, Index element);

std::vector<FlowAnswer> answers_for(const FlowProblem& problem, const HostMatrix& inputs);

/// The outputs of a plain kernel in long double. Each one's scale is its own size.
template <class Plain>
FlowAnswer widely_computed(const Plain& plain, const FlowInputs& inputs, Index element = 0) {
  std::array<long double, 10> in{};
  std::array<long double, 8> out{};
  std::ranges::copy(inputs, in.begin());
  plain(in.data(), out.data(), element);
  FlowAnswer answer{};
  for (std::size_t o = 0; o < out.size(); ++o) {
    answer.outputs[o] = static_cast<double>(out[o]);
    answer.scales[o] = std::abs(answer.outputs[o]);
  }
  return answer;
}

}  // namespace lockstep::perf
