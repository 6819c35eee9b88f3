#pragma once

// Rows and columns that try the error bound of residues.

#include <vector>

#include "support/problems.hpp"

namespace lockstep::test {

/// Graded, with spikes, gaps and tails of zeros. `bits` is about how widely the sizes differ. Some
/// have one sign and one mantissa throughout, so that all their entries round the same way.
template <class T>
std::vector<T> awkward_line(Random& random, Index length, Index bits) {
  const Index kind = between(random, 0, 5);
  const bool is_constant = between(random, 0, 1) == 0;
  const T constant = random_scalar<T>(random);
  const Index peak = between(random, 0, length - 1);
  const Index scale = between(random, -20, 20);
  std::vector<T> line(length);
  for (Index k = 0; k < length; ++k) {
    const Index fall = kind == 0                ? between(random, 0, bits)
                       : kind == 1              ? std::abs(k - peak) * 2 * bits / length
                       : kind == 2 && k != peak ? bits
                                                : 0;
    const bool is_zero = (kind == 3 && k > peak) || (kind == 4 && between(random, 0, bits) > 1);
    const auto size =
        static_cast<RealOf<T>>(is_zero ? 0 : std::ldexp(1.0, static_cast<int>(scale - fall)));
    line[k] = size * (is_constant ? constant : random_scalar<T>(random));
  }
  return line;
}

/// Entry k of row `line` of op(A), or of column `line` of op(B).
template <class T>
T& entry_of(Problem<T>& problem, bool in_a, Index line, Index k) {
  const bool by_rows = in_a ? problem.trans_a[0] == 'N' : problem.trans_b[0] != 'N';
  return problem(in_a ? problem.a : problem.b, by_rows ? line : k, by_rows ? k : line);
}

}  // namespace lockstep::test
