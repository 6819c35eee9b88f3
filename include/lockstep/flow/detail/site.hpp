#pragma once

#include <lockstep/core/detail/macros.hpp>

namespace lockstep::detail {

/// A place in the user's source.
struct Site {
  const char* file;
  int line;

  /// As a default argument, it gives the place of the call.
  LOCKSTEP_INLINE static constexpr Site here(const char* in = __builtin_FILE(),
                                             int at = __builtin_LINE()) {
    return {in, at};
  }
};

}  // namespace lockstep::detail
