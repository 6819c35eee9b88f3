#include "classics/network.hpp"

#include <cmath>
#include <numeric>

#include "classics/classic.hpp"

namespace lockstep::perf {
namespace {

using Signals = std::array<std::vector<double>, Network::layers + 1>;

/// Each layer's values for one sample, followed by a 1.
Signals signals_of(const Network& network, Index sample) {
  Signals signals;
  for (Index i = 0; i < Network::widths[0]; ++i) {
    signals[0].push_back(network.inputs[sample + i * network.samples]);
  }
  for (int l = 0; l < Network::layers; ++l) {
    signals[l].push_back(1);
    for (Index j = 0; j < Network::widths[l + 1]; ++j) {
      const float* const column = &network.weights[l][j * signals[l].size()];
      signals[l + 1].push_back(
          std::tanh(std::inner_product(signals[l].begin(), signals[l].end(), column, 0.0)));
    }
  }
  return signals;
}

void add_changes(const Network& network, Index sample, double* end_of_changes) {
  const Signals signals = signals_of(network, sample);
  std::vector<double> blame = signals.back();
  for (Index j = 0; j < std::ssize(blame); ++j) {
    blame[j] -= network.targets[sample + j * network.samples];
  }
  const double rate = Network::learning_rate / static_cast<double>(network.samples);
  for (int l = Network::layers - 1; l >= 0; --l) {
    const Index rows = std::ssize(signals[l]);
    end_of_changes -= network.weights[l].size();
    std::vector<double> earlier(rows);
    for (Index j = 0; j < Network::widths[l + 1]; ++j) {
      const double slope = blame[j] * (1 - signals[l + 1][j] * signals[l + 1][j]);
      for (Index i = 0; i < rows; ++i) {
        end_of_changes[i + j * rows] -= rate * slope * signals[l][i];
        earlier[i] += slope * network.weights[l][i + j * rows];
      }
    }
    blame = earlier;
  }
}

}  // namespace

Network::Network(Index batch) : samples(batch) {
  const auto random = [](int seed, Index count, double middle, double reach) {
    return tabulated<float>(count,
                            [&](Index i) { return middle + reach * random_signed(seed, i); });
  };
  for (int l = 0; l < layers; ++l) weights[l] = random(l, (widths[l] + 1) * widths[l + 1], 0, 0.15);
  inputs = random(layers, batch * widths.front(), 0, 1);
  targets = random(layers + 1, batch * widths.back(), 0.5, 0.5);
}

std::vector<double> Network::outputs() const {
  std::vector<double> all(targets.size());
  for_each_index(samples, [&](Index sample) {
    const std::vector<double> own = signals_of(*this, sample).back();
    for (Index j = 0; j < widths.back(); ++j) all[sample + j * samples] = own[j];
  });
  return all;
}

std::vector<double> Network::changes() const {
  constexpr Index parts = 16;
  Index count = 0;
  for (const std::vector<float>& layer : weights) count += std::ssize(layer);
  std::vector<double> of_parts(parts * count);
  for_each_index(parts, [&](Index part) {
    for (Index sample = part; sample < samples; sample += parts) {
      add_changes(*this, sample, of_parts.data() + (part + 1) * count);
    }
  });
  for (Index i = count; i < parts * count; ++i) of_parts[i % count] += of_parts[i];
  of_parts.resize(count);
  return of_parts;
}

}  // namespace lockstep::perf
