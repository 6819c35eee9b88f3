#pragma once

#include <stdexcept>

namespace lockstep {

/// What every Lockstep call throws. `what()` names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lockstep
