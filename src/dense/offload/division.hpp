#pragma once

#include <span>
#include <vector>

#include <lockstep/dense/detail/contract/tasks.hpp>

namespace lockstep::detail::offload {

/// A patch of a `rows` x `cols` matrix for each speed, of an area in proportion to it. They are
/// about square, so that their devices load little. Some may be empty.
std::vector<Patch> divide(Index rows, Index cols, std::span<const double> speeds);

/// The largest of them, if `count` speeds are equal.
Patch largest_part(Index rows, Index cols, std::size_t count);

}  // namespace lockstep::detail::offload
