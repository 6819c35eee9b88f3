#pragma once

#include <string_view>

namespace lockstep::detail {

/// The strategies of strategies.hpp, as values.
enum class Method {
  branching,
  flattened,
  flattened_scalar,
  flattened_arithmetic,
  skipping,
  wide,
  wider,
  regrouped,
  regrouped_globally,
  autotuned,
};

constexpr std::string_view name_of(Method method) {
  constexpr std::string_view names[] = {
      "branching", "flattened", "flattened_scalar", "flattened_arithmetic", "skipping",
      "wide",      "wider",     "regrouped",        "regrouped_globally",   "autotuned"};
  return names[static_cast<int>(method)];
}

}  // namespace lockstep::detail
