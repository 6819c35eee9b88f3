#include "workloads/flow_inputs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace lockstep::perf {
namespace {

using GasState = std::array<double, 5>;

FlowInputs face(const GasState& left, const GasState& right) {
  FlowInputs inputs{};
  std::ranges::copy(right, std::ranges::copy(left, inputs.begin()).out);
  return inputs;
}

FlowInputs random_element(FlowKernel kernel, std::mt19937_64& random) {
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(random);
  };
  if (kernel != FlowKernel::hllc) return {between(-1, 1), between(-1, 1)};
  // At this range of speeds, each of the four arms gets about a quarter of the faces.
  const double drift = between(-3, 3);
  const auto state = [&] {
    return GasState{between(0.5, 2), drift + between(-0.5, 0.5), between(-1, 1), between(-1, 1),
                    between(0.5, 2)};
  };
  const GasState left = state();
  return face(left, state());
}

/// A simple wave of an ideal gas with a sawtooth profile, rippled, on a slowly varying wind.
GasState wave_state(Index cell) {
  const auto x = static_cast<double>(cell);
  const double u = 0.8 * (std::fmod(x, 997) / 997 - 0.5) + 0.05 * std::sin(x / 9);
  const double sound = 1 + 0.2 * u;
  const double rho = std::pow(sound, 5);
  return {rho, u + 1.6 * std::sin(x / 5000), 0.1, -0.2, rho * sound * sound / 1.4};
}

FlowInputs physical_element(FlowKernel kernel, Index cell) {
  if (kernel == FlowKernel::hllc) return face(wave_state(cell), wave_state(cell + 1));
  const double middle = wave_state(cell + 1)[0];
  return {middle - wave_state(cell)[0], wave_state(cell + 2)[0] - middle};
}

void set_element(HostMatrix& inputs, Index element, const FlowInputs& values) {
  for (Index j = 0; j < inputs.cols(); ++j) inputs.set(element, j, values[j]);
}

HostMatrix sorted_by_path(FlowKernel kernel, const HostMatrix& inputs) {
  std::vector<std::int8_t> paths(inputs.rows());
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < inputs.rows(); ++i) {
    paths[i] = static_cast<std::int8_t>(flow_reference(kernel, inputs_of_element(inputs, i)).path);
  }
  HostMatrix sorted(inputs.type(), inputs.rows(), inputs.cols());
  Index next = 0;
  for (int path = 0; next < inputs.rows(); ++path) {
    for (Index i = 0; i < inputs.rows(); ++i) {
      if (paths[i] == path) set_element(sorted, next++, inputs_of_element(inputs, i));
    }
  }
  return sorted;
}

}  // namespace

FlowInputs inputs_of_element(const HostMatrix& inputs, Index element) {
  FlowInputs values{};
  for (Index j = 0; j < inputs.cols(); ++j) values[j] = inputs.get(element, j).real();
  return values;
}

HostMatrix flow_inputs(FlowKernel kernel, const std::string& input, Index elements) {
  constexpr Index batch = 4096;  // with a generator each, so that threads do not change the data
  const bool physical = input == "physical";
  HostMatrix inputs({}, elements, input_count(kernel));
#pragma omp parallel for schedule(static)
  for (Index first = 0; first < elements; first += batch) {
    std::mt19937_64 random(first);
    for (Index i = first; i < std::min(first + batch, elements); ++i) {
      set_element(inputs, i,
                  physical ? physical_element(kernel, i) : random_element(kernel, random));
    }
  }
  if (input == "sorted") return sorted_by_path(kernel, inputs);
  return inputs;
}

}  // namespace lockstep::perf
