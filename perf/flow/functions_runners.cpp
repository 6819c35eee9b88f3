#include <lockstep/kernels/activation.hpp>
#include <lockstep/kernels/piecewise_polynomial.hpp>
#include <lockstep/kernels/safeguarded_newton.hpp>

#include "flow/functions.hpp"
#include "flow/runner.hpp"

namespace lockstep::perf {
namespace {

struct Kepler {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real x, Real e, Real mean) const {
    return x - e * lockstep::sin(x) - mean;
  }
};

struct KeplerSlope {
  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow /*flow*/, Real x, Real e, Real /*mean*/) const {
    return 1 - e * lockstep::cos(x);
  }
};

}  // namespace

FlowRun prepare_table(const FlowMemory& memory) {
  const Spline spline;
  std::vector<std::vector<double>> pieces;
  for (auto next = spline.coefficients.begin(); next != spline.coefficients.end();
       next += Spline::terms) {
    pieces.emplace_back(next, next + Spline::terms);
  }
  return on_space(memory.on_gpu, [&]<class Space>(Space space) {
    const std::array tables{to_view(space, spline.knots), to_view(space, spline.coefficients)};
    const kernels::PiecewisePolynomial<double, Space> kernel(space, spline.knots, pieces);
    const PlainTable plain{{}, tables[0].data(), tables[1].data()};
    return keeping(tables, usual_variants(space, memory, kernel, plain));
  });
}

FlowRun prepare_kepler(const FlowMemory& memory) {
  const PlainKepler plain;
  return usual_variants(
      memory, kernels::SafeguardedNewton{Kepler{}, KeplerSlope{}, plain.tolerance}, plain);
}

FlowRun prepare_activation(const FlowMemory& memory) {
  return usual_variants(memory, kernels::Activation{}, PlainActivation{});
}

}  // namespace lockstep::perf
