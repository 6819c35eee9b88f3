#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include <lockstep/core/error.hpp>
#include <lockstep/kernels/detail/piecewise_table.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail {
namespace {

constexpr std::size_t most_numbers = std::size_t{1} << 30;  // an int indexes them

template <class... Parts>
[[noreturn]] void refuse(fmt::format_string<const Parts&...> cause, const Parts&... parts) {
  throw Error("lockstep::kernels::PiecewisePolynomial: " + formatted(cause, parts...));
}

struct Range {
  double least;
  double most;

  explicit Range(bool is_single)
      : least(is_single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min()),
        most(is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max()) {}

  [[nodiscard]] bool holds(long double x) const {
    return x == 0 || !std::isfinite(x) || (std::abs(x) >= least && std::abs(x) <= most);
  }
};

void check_knots(const std::vector<double>& knots, const Range& range) {
  if (knots.size() < 2 || knots.size() > most_numbers) {
    refuse("there are {} knots; there must be from 2 to {}", knots.size(), most_numbers);
  }
  for (std::size_t i = 0; i < knots.size(); ++i) {
    if (!std::isfinite(knots[i])) refuse("knot {} is {:g}; it must be finite", i, knots[i]);
    if (std::abs(knots[i]) > range.most) {
      refuse("knot {} is {:g}; float cannot hold it", i, knots[i]);
    }
    if (i > 0 && knots[i] <= knots[i - 1]) {
      refuse("knot {} is {:g}; it must be above the one before, {:g}", i, knots[i], knots[i - 1]);
    }
  }
}

/// The coefficients have the wider range of long double.
PiecewiseTable table_of(const std::vector<double>& knots, std::vector<long double> coefficients,
                        const Range& range) {
  const std::size_t pieces = knots.size() - 1;
  const std::size_t terms = coefficients.size() / pieces;
  PiecewiseTable table{knots, {}, static_cast<int>(terms)};
  const auto is_held = [&](long double x) { return range.holds(x); };
  const auto width = [&](std::size_t i, std::size_t j) { return 0.0L + knots[j] - knots[i]; };
  if (!std::ranges::all_of(coefficients, is_held) || width(0, pieces) > range.most) {
    for (std::size_t i = 0; i < pieces; ++i) {
      const int most = -std::ilogb(range.least);
      const int exponent = std::clamp(std::ilogb(width(i, i + 1)), -most, most);
      table.scales.push_back(std::ldexp(1.0, -exponent));
      for (std::size_t j = 0; j < terms; ++j) {
        long double& coefficient = coefficients[i * terms + j];
        coefficient = std::ldexp(coefficient, exponent * static_cast<int>(j));
      }
    }
  }
  table.coefficients.assign(coefficients.begin(), coefficients.end());
  return table;
}

}  // namespace

PiecewiseTable table_of_pieces(const std::vector<double>& knots,
                               const std::vector<std::vector<double>>& pieces, bool is_single) {
  check_knots(knots, Range(is_single));
  if (pieces.size() + 1 != knots.size()) {
    refuse("there are {} pieces; {} knots need {}", pieces.size(), knots.size(), knots.size() - 1);
  }
  std::size_t terms = 1;
  for (const auto& piece : pieces) terms = std::max(terms, piece.size());
  if (pieces.size() * terms > most_numbers) {
    refuse("there are {} coefficients; the limit is {}", pieces.size() * terms, most_numbers);
  }
  std::vector<long double> padded(pieces.size() * terms);
  for (std::size_t i = 0; i < pieces.size(); ++i) std::ranges::copy(pieces[i], &padded[i * terms]);
  return table_of(knots, std::move(padded), Range(is_single));
}

PiecewiseTable table_through(const std::vector<double>& x, const std::vector<double>& y,
                             bool is_single) {
  check_knots(x, Range(is_single));
  if (y.size() != x.size()) refuse("there are {} values for {} knots", y.size(), x.size());
  if (2 * (x.size() - 1) > most_numbers) {
    refuse("there are {} coefficients; the limit is {}", 2 * (x.size() - 1), most_numbers);
  }
  std::vector<long double> lines;
  for (std::size_t i = 0; i + 1 < x.size(); ++i) {
    lines.insert(lines.end(), {y[i], (0.0L + y[i + 1] - y[i]) / (0.0L + x[i + 1] - x[i])});
  }
  return table_of(x, std::move(lines), Range(is_single));
}

}  // namespace lockstep::detail
