#pragma once

#include <lockstep/flow/math.hpp>
#include <lockstep/kernels/detail/special_functions.hpp>

namespace lockstep::kernels {

/// The activation functions of neural networks. Errors are a few units of rounding of the result.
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
  KOKKOS_FUNCTION Real operator()(Flow flow, Int which, Real x) const {
    const auto is = [&](Kind candidate) { return which == int{candidate}; };
    const Real positive = lockstep::max(x, Real(0));
    const Real negative = lockstep::min(x, Real(0));
    const Real finite_below = lockstep::max(x, -Real(detail::largest<Real>));
    const auto smooth_ramp = [](Real ramp, Real decay) -> Real {
      return ramp + detail::log1p_near_zero(decay);
    };
    return flow.match(
        when(is(relu), [&](auto) { return positive; }),
        when(is(leaky_relu),
             [&](auto f) {
               return positive + f.select(Real(leak) == 0, Real(0), Real(leak) * negative);
             }),
        when(is(elu), [&](auto f) { return positive + detail::expm1_below_zero(f, negative); }),
        when(is(sigmoid), [&](auto f) { return gated(f, x, Real(1), Real(0)); }),
        when(is(tanh), [&](auto f) { return lockstep::tanh(f.symbol(x)); }),
        when(is(silu), [&](auto f) { return gated(f, x, finite_below, Real(0)); }),
        when(is(softplus),
             [&](auto f) {
               return f.call(smooth_ramp, positive, lockstep::exp(-lockstep::abs(f.symbol(x))));
             }),
        when(is(mish), [&](auto f) { return gated(f, x, finite_below, Real(0.5)); }),
        when(is(gelu), [&](auto f) { return gaussian_gated(f, x, positive); }),
        otherwise([](auto) { return Real(detail::not_a_number<Real>); }));
  }

 private:
  /// weight * g / (g + 1), where g = e + m e^2 and e = exp(x). That fraction is the sigmoid for
  /// m = 0, and tanh(softplus(x)) for m = 1/2.
  template <class Flow, class Real>
  LOCKSTEP_FLAT static auto gated(Flow flow, Real x, Real weight, Real m) {
    // In the tail e would underflow before weight * e does, so a factor of it is applied last.
    const auto is_tail = x < -64;
    const Real last_factor =
        flow.select(is_tail, Real(1.603810890548638e-28), Real(1));  // exp(-64)
    const Real exponent = flow.select(is_tail, x + 64, lockstep::min(x, Real(40)));
    const auto rest = [](Real power, Real factor, Real w, Real half_or_zero) -> Real {
      const Real g = power * (1 + half_or_zero * (power * factor));
      return w * (g / (g * factor + 1)) * factor;
    };
    return flow.call(rest, lockstep::exp(flow.symbol(exponent)), last_factor, weight, m);
  }

  /// max(x, 0) - a Prob(X > a), where a = |x|. An error of an ulp in a^2 would cost a^2 / 2 ulps,
  /// so the exponential gets the exact square of a's leading digits.
  template <class Flow, class Real>
  LOCKSTEP_FLAT static auto gaussian_gated(Flow flow, Real x, Real positive) {
    constexpr bool is_single = detail::is_single<Real>;
    const Real size = lockstep::min(lockstep::abs(x), Real(is_single ? 15 : 40));
    const Real rounder(is_single ? 0x1p15 : 0x1p32);
    const Real leading = size + rounder - rounder;
    const auto rest = [](Real bell, Real a, Real high, Real ramp) -> Real {
      const Real d = Real(0.5) * (high - a) * (high + a);
      const Real exp_d = 1 + d * (1 + d * (Real(0.5) + d * (Real(1.0 / 6) + d * Real(1.0 / 24))));
      return ramp - a * detail::mills_factor(a) * exp_d * bell;
    };
    return flow.call(rest, lockstep::exp(flow.symbol(Real(-0.5) * leading * leading)), size,
                     leading, positive);
  }
};

}  // namespace lockstep::kernels
