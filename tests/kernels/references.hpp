#pragma once

// The kernels as textbooks state them, in long double, whose range is wide enough for any product.

#include <vector>

#include "flow/solids.hpp"

namespace lockstep::test {

using Wide = long double;
using Wides = std::vector<Wide>;

struct Answer {
  Wides values;
  Wides terms = Wides(values.size());  ///< for each value, the size of what cancels in it
};

Answer activation(int kind, Wide x);
Answer hllc(Wide gamma, const Wides& in);

/// By bisection. It leaves out `converged`.
Answer exact_riemann(Wide gamma, const Wides& in);

/// The pressure as docs/reference/kernels.md states it, and the sound speed from a derivative along
/// the isentrope.
Answer equation_of_state(const perf::Substance& substance, Wide rho, Wide e);

/// For the members of J2Plasticity, by bisection. It leaves out `converged`.
Answer radial_return(const Wides& constants, const Wides& in);

}  // namespace lockstep::test
