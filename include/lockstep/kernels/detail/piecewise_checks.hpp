#pragma once

#include <vector>

namespace lockstep::detail {

// Both throw Error for a table that PiecewisePolynomial cannot use.

/// The coefficients of all pieces, padded with zeros to the length of the longest.
std::vector<double> padded_pieces(const std::vector<double>& knots,
                                  const std::vector<std::vector<double>>& pieces);

/// The straight lines between neighbouring points.
std::vector<std::vector<double>> lines_through(const std::vector<double>& x,
                                               const std::vector<double>& y);

}  // namespace lockstep::detail
