// A ball and a ring on a floor, by sphere tracing. Rays take from a few steps to a hundred.

#include <cmath>

#include "classics/picture.hpp"
#include "classics/strategies.hpp"
#include "uneven/ways.hpp"

namespace lockstep::perf {
namespace rays {

constexpr int most_steps = 128;
constexpr double touch = 1e-3;
constexpr double horizon = 30;

template <class Real>
struct Point {
  Real x, y, z;
};

/// To the nearest surface.
template <class Real>
KOKKOS_INLINE_FUNCTION Real clearance(const Point<Real>& p) {
  const Real height = p.y - 1;
  const Real ball = lockstep::sqrt(p.x * p.x + height * height + p.z * p.z) - 0.8;
  const Real outward = lockstep::sqrt(p.x * p.x + p.z * p.z) - 1.4;
  const Real above = p.y - 0.3;
  const Real ring = lockstep::sqrt(outward * outward + above * above) - 0.25;
  return lockstep::min(Real(lockstep::min(ball, ring)), p.y);
}

/// The point at `distance` on the ray through (u, v), which both run from -1 to 1.
template <class Real>
KOKKOS_INLINE_FUNCTION Point<Real> along(Real u, Real v, Real distance) {
  const Real down = v - 0.6;
  const Real scale = distance / lockstep::sqrt(u * u + down * down + 5);
  return {scale * u, 2.2 + scale * down, scale * std::sqrt(5.0) - 4.6};
}

/// By how fast the clearance grows towards the light. It fades with the distance.
template <class Real>
KOKKOS_INLINE_FUNCTION Real shade(const Point<Real>& p, Real distance) {
  const Real gain = clearance(Point<Real>{p.x - 0.048, p.y + 0.064, p.z - 0.06}) - clearance(p);
  return (0.15 + 8.5 * lockstep::max(gain, Real(0))) *
         lockstep::max(Real(1 - distance / horizon), Real(0));
}

/// Returns whether the ray has ended.
template <class Real>
KOKKOS_INLINE_FUNCTION auto advance(Real u, Real v, Real& distance) {
  const Real step = clearance(along(u, v, distance));
  distance += step;
  return step < touch || distance > horizon;
}

struct Trace {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real u, Real v) const {
    const auto ray = flow.loop(most_steps, Real(0),
                               [&](auto, Real& distance) { return advance(u, v, distance); });
    return shade(along(u, v, ray.state), ray.state);
  }
};

template <class Real>
struct Ray {
  Real u, v, distance;
  Like<Real, int> steps;
};

/// The same, as the work of run_until_done.
struct Rays {
  const double *u, *v;
  double* pixels;

  [[nodiscard]] KOKKOS_FUNCTION Ray<double> start(Index i) const { return {u[i], v[i], 0, 0}; }

  template <class Real>
  KOKKOS_FUNCTION Like<Real, bool> step(Ray<Real>& ray) const {
    const auto has_ended = advance(ray.u, ray.v, ray.distance);
    return ++ray.steps == most_steps || has_ended;
  }

  KOKKOS_FUNCTION void finish(Index i, const Ray<double>& ray) const {
    pixels[i] = shade(along(ray.u, ray.v, ray.distance), ray.distance);
  }
};

double plainly_traced(double u, double v) {
  double distance = 0;
  double step = touch;
  for (int steps = 0; steps < most_steps && step >= touch && distance <= horizon; ++steps) {
    step = clearance(along(u, v, distance));
    distance += step;
  }
  return shade(along(u, v, distance), distance);
}

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const int side = side_for(setup.size);
  const Index n = Index{side} * side;
  const auto place = [&](Index step) { return static_cast<double>(2 * step + 1) / side - 1; };
  const auto u = tabulated<double>(n, [&](Index pixel) { return place(pixel % side); });
  const auto v = tabulated<double>(n, [&](Index pixel) { return place(pixel / side); });
  const auto expected = tabulated<double>(n, [&](Index i) { return plainly_traced(u[i], v[i]); });
  const std::array places{to_view(space, u), to_view(space, v)};
  const auto pixels = new_array<double>(space, n);
  const auto run = [&](const std::string& variant) {
    transform_as<true>(variant, space, Trace{}, inputs(places[0], places[1]), outputs(pixels));
  };
  std::vector<double> got;
  const auto check = [&] {
    got = to_vector(space, pixels);
    // A ray that grazes a surface magnifies its rounding errors.
    return worst_error(n, 1e-9, [&](Index i) { return std::abs(got[i] - expected[i]); });
  };
  const auto size = static_cast<double>(n);
  Comparison comparison = run_uneven_benchmark(
      space, setup, Rays{places[0].data(), places[1].data(), pixels.data()},
      {size, "pixel", {0, 0, 8 * size}, [&] { spoil(space, pixels); }, {}, run, check});
  comparison.picture = picture_of(side, [&](Index pixel) { return got[pixel]; });
  return comparison;
}

}  // namespace rays

Classic ray_marching_classic() {
  return with_uneven_variants(
      {.name = "ray-marching",
       .variants = {"branching", "flattened", "regrouped"},
       .inputs = {"scene"},
       .cpu_size = 65'536,
       .gpu_size = 4'194'304,
       .bytes_each = 64,
       .run = on_device_space([](const auto&... both) { return rays::comparison(both...); })});
}

}  // namespace lockstep::perf
