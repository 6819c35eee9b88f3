// Inference and a step of training on gemm. The activations run inside it, or as passes of their
// own.

#include <cmath>

#include <lockstep/fused/epilogue.hpp>

#include "classics/network.hpp"
#include "classics/strategies.hpp"

namespace lockstep::perf {
namespace mlp {

struct Activate {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real sum) const {
    return lockstep::tanh(sum);
  }
};

struct Backpropagate {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real blame, Real signal) const {
    return blame * (1 - signal * signal);
  }
};

struct OutputDelta {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real signal, Real target) const {
    return Backpropagate{}(flow, signal - target, signal);
  }
};

template <class Space>
struct Layers {
  using Matrix = Kokkos::View<float**, Kokkos::LayoutLeft, typename Space::memory_space>;
  static constexpr int last = Network::layers;

  Space space;
  Matrix targets;
  std::vector<Matrix> weights, trained;
  std::vector<Matrix> signals;  ///< each with a last column of ones, which meets the bias
  std::vector<Matrix> blames;

  Layers(const Space& on, const Network& network) : space(on) {
    const auto matrix = [&](Index rows, Index cols, std::vector<float> values = {}) {
      values.resize(rows * cols, 1);
      Matrix made("mlp", rows, cols);
      Kokkos::deep_copy(flat(made), HostSpan<const float>(values.data(), values.size()));
      return made;
    };
    const auto& widths = Network::widths;
    targets = matrix(network.samples, widths[last], network.targets);
    signals.push_back(matrix(network.samples, widths[0] + 1, network.inputs));
    for (int l = 0; l < last; ++l) {
      weights.push_back(matrix(widths[l] + 1, widths[l + 1], network.weights[l]));
      trained.push_back(matrix(widths[l] + 1, widths[l + 1]));
      signals.push_back(matrix(network.samples, widths[l + 1] + 1));
      blames.push_back(matrix(network.samples, widths[l + 1]));
    }
  }

  static Array<float, Space> flat(const Matrix& matrix) {
    return Array<float, Space>(matrix.data(), matrix.size());
  }

  /// Of layer l, without the ones.
  [[nodiscard]] Matrix outputs_of(int l) const {
    return Matrix(signals[l + 1].data(), targets.extent(0), weights[l].extent(1));
  }

  /// c = kernel(a * op(b), more...)
  template <class B, class Kernel, class... More>
  void multiply(bool fused, const Matrix& a, const char* op, const B& b, const Matrix& c,
                const Kernel& kernel, const More&... more) const {
    if (fused) {
      gemm(space, "N", op, 1, a, b, 0, c, epilogue(flattened, kernel, more...));
    } else {
      gemm(space, "N", op, 1, a, b, 0, c);
      transform("mlp", space, flattened, kernel, inputs(flat(c), flat(more)...), outputs(flat(c)));
    }
  }

  void infer(bool fused) const {
    for (int l = 0; l < last; ++l) {
      multiply(fused, signals[l], "N", weights[l], outputs_of(l), Activate{});
    }
  }

  void learn(bool fused) const {
    transform("mlp", space, flattened, OutputDelta{},
              inputs(flat(outputs_of(last - 1)), flat(targets)), outputs(flat(blames.back())));
    const float rate = Network::learning_rate / static_cast<float>(targets.extent(0));
    for (int l = last - 1; l >= 0; --l) {
      Kokkos::deep_copy(space, flat(trained[l]), flat(weights[l]));
      gemm(space, "T", "N", -rate, signals[l], blames[l], 1, trained[l]);
      if (l == 0) break;
      const auto without_bias =
          Kokkos::subview(weights[l], std::pair(Index{0}, Network::widths[l]), Kokkos::ALL);
      multiply(fused, blames[l], "T", without_bias, blames[l - 1], Backpropagate{},
               outputs_of(l - 1));
    }
  }

  void spoil_results() const {
    for (int l = 0; l < last; ++l) {
      for (const Matrix& each : {outputs_of(l), blames[l], trained[l]}) spoil(space, each);
    }
  }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup, bool trains) {
  const Network network(setup.size);
  const std::vector<double> expected = trains ? network.changes() : network.outputs();
  const auto [least, most] = std::ranges::minmax(expected);
  const double scale = std::max(-least, most);
  const Layers layers(space, network);
  const auto run = [&](const std::string& variant) {
    layers.infer(variant == "fused");
    if (trains) layers.learn(variant == "fused");
  };
  const auto check = [&] {
    std::vector<float> got;
    if (!trains) got = to_vector(space, layers.flat(layers.outputs_of(Network::layers - 1)));
    for (int l = 0; trains && l < Network::layers; ++l) {
      const std::vector<float> after = to_vector(space, layers.flat(layers.trained[l]));
      std::ranges::transform(after, network.weights[l], std::back_inserter(got), std::minus());
    }
    return worst_error(std::ssize(expected), (64 + 4 * std::sqrt(setup.size)) * float_roundoff,
                       [&](Index i) { return std::abs(got[i] - expected[i]) / scale; });
  };
  double flops = 0;
  for (int l = 0; l < Network::layers; ++l) {
    const int products = !trains ? 1 : l == 0 ? 2 : 3;
    flops += static_cast<double>(setup.size * 2 * products * std::ssize(network.weights[l]));
  }
  const auto bytes = [](const std::vector<float>& array) {
    return 4 * static_cast<double>(array.size());
  };
  const Cost cost{flops, bytes(network.inputs) + (trains ? bytes(network.targets) : 0),
                  4 * static_cast<double>(expected.size())};
  return run_benchmark(space, setup,
                       {flops, "flop", cost, [&] { layers.spoil_results(); }, {}, run, check});
}

Classic classic(const char* name, bool trains) {
  return {.name = name,
          .variants = {"separate", "fused"},
          .cpu_size = 4096,
          .gpu_size = 131'072,
          .bytes_each = 3600,
          .run = on_device_space([=](const auto&... both) { return comparison(both..., trains); })};
}

}  // namespace mlp

Classic inference_classic() { return mlp::classic("mlp-inference", false); }
Classic training_classic() { return mlp::classic("mlp-training", true); }

}  // namespace lockstep::perf
