#pragma once

#include <numbers>

#include <lockstep/flow/math.hpp>
#include <lockstep/kernels/detail/precision.hpp>

namespace lockstep::kernels {

/// The activation functions of neural networks. Errors are a few units of rounding of max(1, |x|).
///
/// Given x, it applies `kind`. Given an integer and x, it applies the Kind that each element names,
/// and returns NaN for any other integer.
struct Activation {
  enum Kind : int { relu, leaky_relu, elu, sigmoid, tanh, silu, softplus, mish, gelu };

  Kind kind = relu;
  double leak = 0.01;  ///< the slope of leaky_relu below zero

  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    return (*this)(flow, int{kind}, x);
  }

  template <class Flow, class Int, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Int which, Real input) const {
    const auto x = flow.symbol(input);
    const auto is = [&](Kind candidate) { return which == int{candidate}; };
    const Real positive = lockstep::max(input, Real(0));
    const Real negative = lockstep::min(input, Real(0));
    const auto smooth_ramp = [&](auto) {
      return positive + lockstep::log(1 + lockstep::exp(-lockstep::abs(x)));
    };
    return flow.match(
        when(is(relu), [&](auto) { return positive; }),
        when(is(leaky_relu), [&](auto) { return positive + Real(leak) * negative; }),
        when(is(elu), [&](auto f) { return positive + (lockstep::exp(f.symbol(negative)) - 1); }),
        when(is(sigmoid), [&](auto) { return 1 / (1 + lockstep::exp(-x)); }),
        when(is(tanh), [&](auto) { return lockstep::tanh(x); }),
        when(is(silu), [&](auto) { return x / (1 + lockstep::exp(-x)); }),
        when(is(softplus), smooth_ramp),
        when(is(mish), [&](auto f) { return x * lockstep::tanh(smooth_ramp(f)); }),
        when(is(gelu),
             [&](auto) { return Real(0.5) * x * (1 + lockstep::erf(Real(root_half) * x)); }),
        otherwise([](auto) { return Real(detail::not_a_number<Real>); }));
  }

 private:
  static constexpr double root_half = std::numbers::sqrt2 / 2;
};

}  // namespace lockstep::kernels
