#pragma once

#include <lockstep/core/detail/overlap.hpp>

namespace lockstep::detail {

// Both throw Error if the epilogue's argument `number` has the wrong size, or overlaps C.
void check_epilogue_matrix(int number, const Footprint& matrix, const Footprint& c);
void check_epilogue_vector(int number, bool per_row, const Footprint& vector, const Footprint& c);

}  // namespace lockstep::detail
