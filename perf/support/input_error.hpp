#pragma once

#include <stdexcept>

namespace lockstep::perf {

/// Bad usage or input, for exit status 2. Any other exception is a failed run, for status 1.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lockstep::perf
