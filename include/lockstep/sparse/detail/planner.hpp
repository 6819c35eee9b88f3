#pragma once

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/detail/queue.hpp>
#include <lockstep/sparse/spmv_method.hpp>

namespace lockstep::detail::sparse {

struct MatrixSummary {
  Index rows = 0;
  Index cols = 0;
  Index entries = 0;
  Index longest_row = 0;
};

/// Whether no row is much longer than the mean.
bool is_even(const MatrixSummary& matrix);

/// What `automatic` stands for. Any other method is returned as it is.
SpmvMethod resolve(SpmvMethod method, const MatrixSummary& matrix, const Queue& queue);

/// How many of a GPU's threads should share a sum of about so many terms.
int lanes_for(Index terms);

}  // namespace lockstep::detail::sparse
