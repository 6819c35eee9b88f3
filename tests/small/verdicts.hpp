#pragma once

#include "small/cases.hpp"

namespace lockstep::test {

enum class MatrixKind {
  random,
  graded,     ///< singular values that fall geometrically, and then columns or rows that do
  clustered,  ///< all but one equal, or nearly
  deficient,  ///< of half the rank, or exactly singular for a factorisation
  huge,
  tiny,
  diagonal,
  zero,
  not_finite,
};
inline constexpr int matrix_kinds = 9;

struct SmallCase {
  SmallCall call;
  MatrixKind kind;
  Exact a;  ///< in full
  SmallSystem before;
  int status = 0;  ///< that is expected, or -1 for any but 0
};

SmallCase make_case(Random& random, const SmallCall& call, perf::ScalarType type,
                    const SmallShape& shape, MatrixKind kind);

/// What is wrong with a result, or nothing.
std::string fault_of(const SmallCase& problem, const SmallSystem& after);

Exact product(const Exact& a, const Exact& b);

}  // namespace lockstep::test
