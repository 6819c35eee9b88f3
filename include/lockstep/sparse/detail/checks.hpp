#pragma once

// Each of these throws Error.

#include <lockstep/core/detail/overlap.hpp>
#include <lockstep/sparse/detail/planner.hpp>

namespace lockstep::detail::sparse {

struct Footprints {
  Footprint offsets;
  Footprint columns;
  Footprint values;
};

void check_extents(Index cols, const Footprints& arrays);
void check_end_offsets(Index first, Index last, const MatrixSummary& matrix);
[[noreturn]] void refuse_falling_offsets(Index row, Index begin, Index end);
[[noreturn]] void refuse_column(Index entry, Index column, const MatrixSummary& matrix);

void check_spmv(const MatrixSummary& matrix, const Footprints& arrays, const Footprint& x,
                const Footprint& y, SpmvMethod method);

}  // namespace lockstep::detail::sparse
