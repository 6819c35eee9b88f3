#pragma once

#include <functional>
#include <string>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// Of the least square that has so many cells, and whose side is a multiple of `step`.
int side_for(Index cells, int step = 1);

/// A PNG file in base 64, of at most 256 x 256 of a square's pixels. They count by rows from the
/// bottom, and their brightness runs from 0 to 1.
std::string picture_of(int side, const std::function<double(Index pixel)>& brightness);

}  // namespace lockstep::perf
