#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep {

/// What lockstep::verify has found.
struct Difference {
  std::vector<std::int64_t> element;  ///< its indices
  int output;                         ///< counted from 1
  std::string strategy;
  std::string message;  ///< all of the above, and the two values
};

}  // namespace lockstep
