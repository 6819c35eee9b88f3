#pragma once

// Operands that try the accuracy of a product.

#include <string>
#include <vector>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

struct Operands {
  HostMatrix a;
  HostMatrix b;
};

/// The inner dimension of the input "long", whose other extents are a sixteenth of the size.
inline constexpr Index long_depth = (Index{1} << 17) + 1000;

std::vector<std::string> hard_input_names();

/// Seeded. docs/reference/accuracy.md describes each.
Operands hard_input(const std::string& name, ScalarType type, Index size);

}  // namespace lockstep::perf
