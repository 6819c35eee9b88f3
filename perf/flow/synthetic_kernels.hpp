#pragma once

// The kernels of synthetic.hpp, written with flow.

#include <lockstep/flow/math.hpp>

#include "flow/synthetic.hpp"

namespace lockstep::perf {

struct LikeArms {
  template <class Flow, class Int, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Int path, Real x) const {
    const auto relax = [](Real y, Real a, Real b) {
      LOCKSTEP_ROLLED
      for (int round = 0; round < synthetic_rounds; ++round) {
        y = lockstep::sqrt(a + lockstep::exp(-b * y));
      }
      return y;
    };
    return flow.match(when(path == 0, [&](auto f) { return f.call(relax, x, 0.1, 1.9); }),
                      when(path == 1, [&](auto f) { return f.call(relax, x, 0.2, 1.7); }),
                      when(path == 2, [&](auto f) { return f.call(relax, x, 0.3, 2.1); }),
                      when(path == 3, [&](auto f) { return f.call(relax, x, 0.4, 1.3); }),
                      when(path == 4, [&](auto f) { return f.call(relax, x, 0.6, 2.3); }),
                      when(path == 5, [&](auto f) { return f.call(relax, x, 0.7, 1.1); }),
                      when(path == 6, [&](auto f) { return f.call(relax, x, 0.8, 2.7); }),
                      otherwise([&](auto f) { return f.call(relax, x, 0.9, 2.9); }));
  }
};

struct UnlikeArms {
  template <class Flow, class Int, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Int path, Real start) const {
    const auto repeat = [&](auto step) {
      return [&start, step](auto) {
        Real x = start;
        LOCKSTEP_ROLLED
        for (int round = 0; round < synthetic_rounds; ++round) x = step(x);
        return x;
      };
    };
    return flow.match(
        when(path == 0,
             repeat([](Real x) { return lockstep::sqrt(0.1 + lockstep::exp(-1.9 * x)); })),
        when(path == 1, repeat([](Real x) { return lockstep::log(1.5 + x); })),
        when(path == 2, repeat([](Real x) { return 0.2 + lockstep::sin(x) / (1 + x); })),
        when(path == 3, repeat([](Real x) { return lockstep::sqrt(1 + 0.9 * lockstep::cos(x)); })),
        when(path == 4, repeat([](Real x) { return 0.1 + lockstep::tanh(x); })),
        when(path == 5, repeat([](Real x) { return 0.1 + 0.8 * lockstep::erf(x); })),
        when(path == 6,
             repeat([](Real x) { return (3 + x * x) / (2 + x * lockstep::sqrt(1 + x)); })),
        otherwise(repeat([](Real x) { return lockstep::exp(-x) / (0.9 + x * x); })));
  }
};

}  // namespace lockstep::perf
