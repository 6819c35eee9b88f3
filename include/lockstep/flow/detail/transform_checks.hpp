#pragma once

#include <span>
#include <string_view>

#include <lockstep/core/detail/overlap.hpp>

namespace lockstep::detail {

/// Throws Error if the lengths differ, or if the order of the elements could change the result.
void check_transform(std::string_view label, std::span<const Footprint> inputs,
                     std::span<const Footprint> outputs);

}  // namespace lockstep::detail
