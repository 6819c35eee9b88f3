#pragma once

#include <lockstep/dense/detail/contract/cost.hpp>

namespace lockstep::detail::gpu {

/// What an engine's paths cost on a card that has no profile.
struct UsualCosts {
  const char* engine;
  char type;

  [[nodiscard]] Path of(const char* path) const;
};

}  // namespace lockstep::detail::gpu
