// Every pixel of the Mandelbrot set, as a flow kernel and as the work of run_until_done.

#include "classics/fractal.hpp"
#include "classics/picture.hpp"
#include "classics/strategies.hpp"
#include "uneven/ways.hpp"

namespace lockstep::perf {
namespace mandelbrot {

template <class Real>
struct Complex {
  Real re, im;
};

/// Returns whether z has escaped.
template <class Real>
KOKKOS_INLINE_FUNCTION auto advance(Complex<Real>& z, const Complex<Real>& c) {
  z = {z.re * z.re - z.im * z.im + c.re, 2 * z.re * z.im + c.im};
  return z.re * z.re + z.im * z.im > 4;
}

struct Dwell {
  template <class Flow, class Real>
  KOKKOS_FUNCTION auto operator()(Flow flow, Real re, Real im) const {
    const auto step = [&](auto, Complex<Real>& z) { return advance(z, {re, im}); };
    return flow.loop(Fractal::most_dwell, Complex<Real>{Real(0), Real(0)}, step).iterations;
  }
};

template <class Real>
struct Orbit {
  Complex<Real> z, c;
  Like<Real, int> steps;
};

struct Orbits {
  const double *re, *im;
  int* dwells;

  [[nodiscard]] KOKKOS_FUNCTION Orbit<double> start(Index i) const {
    return {{0, 0}, {re[i], im[i]}, 0};
  }

  template <class Real>
  KOKKOS_FUNCTION Like<Real, bool> step(Orbit<Real>& orbit) const {
    const auto escapes = advance(orbit.z, orbit.c);
    return ++orbit.steps == Fractal::most_dwell || escapes;
  }

  KOKKOS_FUNCTION void finish(Index i, const Orbit<double>& orbit) const {
    dwells[i] = orbit.steps;
  }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Fractal fractal{side_for(setup.size)};
  const int side = fractal.side;
  const Index n = Index{side} * side;
  const std::vector<Dwells> expected = expected_dwells(fractal);
  const auto re =
      tabulated<double>(n, [&](Index i) { return fractal.real(static_cast<int>(i % side)); });
  const auto im =
      tabulated<double>(n, [&](Index i) { return fractal.imaginary(static_cast<int>(i / side)); });
  const std::array places{to_view(space, re), to_view(space, im)};
  const auto dwells = new_array<int>(space, n);
  const auto run = [&](const std::string& variant) {
    transform_as<true>(variant, space, Dwell{}, inputs(places[0], places[1]), outputs(dwells));
  };
  std::vector<int> got;
  const auto check = [&] {
    got = to_vector(space, dwells);
    return all_right(n, [&](Index pixel) { return expected[pixel].allow(got[pixel]); });
  };
  const auto size = static_cast<double>(n);
  Comparison comparison = run_uneven_benchmark(
      space, setup, Orbits{places[0].data(), places[1].data(), dwells.data()},
      {size, "pixel", {0, 0, 4 * size}, [&] { spoil(space, dwells); }, {}, run, check});
  comparison.picture = picture_of(fractal, got);
  return comparison;
}

}  // namespace mandelbrot

Classic mandelbrot_classic() {
  return with_uneven_variants({.name = "mandelbrot",
                               .variants = {"branching", "flattened", "regrouped"},
                               .inputs = {"scene"},
                               .cpu_size = 262'144,
                               .gpu_size = 4'194'304,
                               .bytes_each = 52,
                               .run = on_device_space([](const auto&... both) {
                                 return mandelbrot::comparison(both...);
                               })});
}

}  // namespace lockstep::perf
