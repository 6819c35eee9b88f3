// The gravity of every body on every other, in single precision.

#include <array>
#include <cmath>

#include "classics/strategies.hpp"

namespace lockstep::perf {
namespace nbody {

struct alignas(16) Body {
  float x, y, z, mass;
};

template <class Real>
struct Acceleration {
  Real x, y, z;
};

constexpr float softening = 1.0F / 1024;

struct Gravity {
  const Body* bodies;
  int count;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Acceleration<Real> operator()(Flow /*flow*/, Real x, Real y, Real z) const {
    Acceleration<Real> pull{Real(0), Real(0), Real(0)};
    for (int j = 0; j < count; ++j) {
      const Body other = bodies[j];
      const Real dx = other.x - x;
      const Real dy = other.y - y;
      const Real dz = other.z - z;
      const Real square = softening + dx * dx + dy * dy + dz * dz;
      const Real strength = other.mass / (square * lockstep::sqrt(square));
      pull.x += strength * dx;
      pull.y += strength * dy;
      pull.z += strength * dz;
    }
    return pull;
  }
};

/// Its three parts, and then the sum of the sizes of its terms.
std::array<double, 4> expected_pull(const Body& body, const std::vector<Body>& all) {
  std::array<double, 4> pull{0, 0, 0, 1e-30};
  for (const Body& other : all) {
    const std::array way{double{other.x} - body.x, double{other.y} - body.y,
                         double{other.z} - body.z};
    const double square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
    const double strength = other.mass / (square + softening) / std::sqrt(square + softening);
    for (int axis = 0; axis < 3; ++axis) pull[axis] += strength * way[axis];
    pull[3] += strength * std::sqrt(square);
  }
  return pull;
}

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Index n = setup.size;
  const auto all = tabulated<Body>(n, [](Index i) {
    const auto random = [&](int seed) { return static_cast<float>(random_share(seed, i)); };
    return Body{random(1), random(2), random(3), random(4)};
  });
  const auto expected =
      tabulated<std::array<double, 4>>(n, [&](Index i) { return expected_pull(all[i], all); });
  const auto bodies = to_view(space, all);
  const auto column = [&](float Body::* part) {
    return to_view(space, tabulated<float>(n, [&](Index i) { return all[i].*part; }));
  };
  const auto places = inputs(column(&Body::x), column(&Body::y), column(&Body::z));
  const auto pulls = new_array<float>(space, 3 * n);
  const auto axis = [&](Index a) { return Kokkos::subview(pulls, std::pair(a * n, a * n + n)); };
  const auto run = [&](const std::string& variant) {
    transform_as<false>(variant, space, Gravity{bodies.data(), static_cast<int>(n)}, places,
                        outputs(axis(0), axis(1), axis(2)));
  };
  const auto size = static_cast<double>(n);
  const auto check = [&] {
    const std::vector<float> got = to_vector(space, pulls);
    return worst_error(3 * n, (16 + 4 * std::sqrt(size)) * float_roundoff, [&](Index i) {
      return std::abs(got[i] - expected[i % n][i / n]) / expected[i % n][3];
    });
  };
  const double flops = 20 * size * size;  // the customary count
  return run_benchmark(
      space, setup,
      {flops, "flop", {flops, 16 * size, 12 * size}, [&] { spoil(space, pulls); }, {}, run, check});
}

}  // namespace nbody

Classic nbody_classic() {
  return {.name = "nbody",
          .variants = {"branching", "flattened"},
          .cpu_size = 4096,
          .gpu_size = 65'536,
          .bytes_each = 100,
          .run = on_device_space([](const auto&... both) { return nbody::comparison(both...); }),
          .size_sweep = {16, 4},
          .most_size = Index{1} << 20};
}

}  // namespace lockstep::perf
