#pragma once

#include <vector>

namespace lockstep::detail {

/// What a PiecewisePolynomial copies to its space.
struct PiecewiseTable {
  std::vector<double> knots;
  std::vector<double> coefficients;  ///< `terms` for each piece
  int terms;

  /// For each piece, a power of two by which x is multiplied first. In physical units a coefficient
  /// can be out of range where the function is not. It is empty if none is.
  std::vector<double> scales = {};
};

// Both throw Error for a table that cannot be used. `is_single` is for one that will be of float.

PiecewiseTable table_of_pieces(const std::vector<double>& knots,
                               const std::vector<std::vector<double>>& pieces, bool is_single);

/// The straight lines between neighbouring points.
PiecewiseTable table_through(const std::vector<double>& x, const std::vector<double>& y,
                             bool is_single);

}  // namespace lockstep::detail
