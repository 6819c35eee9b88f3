#pragma once

// The BLAS has no way to return an error, so this library, unlike the rest, may print.

#include <atomic>
#include <cstdio>
#include <string>

#include "core/formatted.hpp"

namespace lockstep::detail::blas {

/// One line, which other threads' lines do not break up.
inline void say(const std::string& text) { std::fprintf(stderr, "lockstep: %s\n", text.c_str()); }

inline void log(const std::string& call, int threads, double seconds) {
  say(formatted("{} threads={} seconds={:g}", call, threads, seconds));
}

/// For a trouble that every later call may meet again.
class Warning {
 public:
  void once(const std::string& text) {
    if (!given_.exchange(true)) say(text);
  }

 private:
  std::atomic<bool> given_ = false;
};

}  // namespace lockstep::detail::blas
