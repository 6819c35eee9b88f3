#pragma once

// Two kernels of eight costly arms, which show the strategies at their best and worst.

#include "flow/plain.hpp"

// Fully unrolled, the eight arms overflow a GPU's instruction cache, which doubles their time.
#if LOCKSTEP_GPU_PASS
#define LOCKSTEP_ROLLED _Pragma("unroll 2")
#else
#define LOCKSTEP_ROLLED
#endif

namespace lockstep::perf {

inline constexpr int synthetic_rounds = 8;

/// Every arm repeats x = sqrt(a + exp(-b x)), with constants of its own.
struct PlainLikeArms : PlainKernel<2, 1, true> {
  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    // clang-format off
    switch (static_cast<int>(in[0])) {
      case 0: out[0] = relax(in[1], 0.1, 1.9); break;
      case 1: out[0] = relax(in[1], 0.2, 1.7); break;
      case 2: out[0] = relax(in[1], 0.3, 2.1); break;
      case 3: out[0] = relax(in[1], 0.4, 1.3); break;
      case 4: out[0] = relax(in[1], 0.6, 2.3); break;
      case 5: out[0] = relax(in[1], 0.7, 1.1); break;
      case 6: out[0] = relax(in[1], 0.8, 2.7); break;
      default: out[0] = relax(in[1], 0.9, 2.9);
    }
    // clang-format on
  }

  template <class Real>
  LOCKSTEP_INLINE static Real relax(Real x, double a, double b) {
    LOCKSTEP_ROLLED
    for (int round = 0; round < synthetic_rounds; ++round) x = std::sqrt(a + std::exp(-b * x));
    return x;
  }
};

/// The same kernel, reduced by hand: it looks the constants up, and has one arm.
struct HandReducedArms : PlainKernel<2, 1, true> {
  const double* constants;  ///< a and b for each arm

  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const double* own = constants + Index{2} * static_cast<int>(in[0]);
    out[0] = in[1];
    for (int round = 0; round < synthetic_rounds; ++round) {
      out[0] = std::sqrt(own[0] + std::exp(-own[1] * out[0]));
    }
  }
};

/// Every arm repeats a step of its own. Each step keeps x positive and damps its errors.
struct PlainUnlikeArms : PlainKernel<2, 1, true> {
  template <class Real>
  LOCKSTEP_INLINE void operator()(const Real* in, Real* out, Index /*element*/) const {
    const auto repeat = [&](auto step) {
      out[0] = in[1];
      LOCKSTEP_ROLLED
      for (int round = 0; round < synthetic_rounds; ++round) out[0] = step(out[0]);
    };
    // clang-format off
    switch (static_cast<int>(in[0])) {
      case 0: return repeat([](Real x) { return std::sqrt(0.1 + std::exp(-1.9 * x)); });
      case 1: return repeat([](Real x) { return std::log(1.5 + x); });
      case 2: return repeat([](Real x) { return 0.2 + std::sin(x) / (1 + x); });
      case 3: return repeat([](Real x) { return std::sqrt(1 + 0.9 * std::cos(x)); });
      case 4: return repeat([](Real x) { return 0.1 + std::tanh(x); });
      case 5: return repeat([](Real x) { return 0.1 + 0.8 * std::erf(x); });
      case 6: return repeat([](Real x) { return (3 + x * x) / (2 + x * std::sqrt(1 + x)); });
      default: return repeat([](Real x) { return std::exp(-x) / (0.9 + x * x); });
    }
    // clang-format on
  }
};

FlowRun prepare_like_arms(const FlowMemory& memory);
FlowRun prepare_unlike_arms(const FlowMemory& memory);

std::vector<FlowProblem> synthetic_problems();

}  // namespace lockstep::perf
