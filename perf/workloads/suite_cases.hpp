#pragma once

// The shapes that simulation codes multiply, as `compare` times them.

#include <string>
#include <vector>

#include "support/types.hpp"

namespace lockstep::perf {

struct SuiteCase {
  const char* family;
  Shape shape;
  const char* ops;  ///< of A and of B, such as "NT"
  double beta = 0;

  /// Such as "rank-k 8192x8192x16 NT".
  [[nodiscard]] std::string name() const;
};

/// Squares go up to `largest`, and the other shapes grow with it until it is 4096, or if they are
/// drawn at random, 8192.
std::vector<SuiteCase> suite_cases(Index largest);

}  // namespace lockstep::perf
