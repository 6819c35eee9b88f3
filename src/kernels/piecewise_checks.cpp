#include <algorithm>
#include <cmath>
#include <cstddef>
#include <sstream>

#include <lockstep/core/error.hpp>
#include <lockstep/kernels/detail/piecewise_checks.hpp>

namespace lockstep::detail {
namespace {

constexpr std::size_t most_numbers = std::size_t{1} << 30;  // an int indexes them

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  std::ostringstream message;
  ((message << "lockstep::kernels::PiecewisePolynomial: ") << ... << parts);
  throw Error(message.str());
}

void check_knots(const std::vector<double>& knots) {
  if (knots.size() < 2 || knots.size() > most_numbers) {
    refuse("there are ", knots.size(), " knots; there must be from 2 to ", most_numbers);
  }
  for (std::size_t i = 0; i < knots.size(); ++i) {
    if (!std::isfinite(knots[i])) refuse("knot ", i, " is ", knots[i], "; it must be finite");
    if (i > 0 && knots[i] <= knots[i - 1]) {
      refuse("knot ", i, " is ", knots[i], "; it must be above the one before, ", knots[i - 1]);
    }
  }
}

}  // namespace

std::vector<double> padded_pieces(const std::vector<double>& knots,
                                  const std::vector<std::vector<double>>& pieces) {
  check_knots(knots);
  if (pieces.size() + 1 != knots.size()) {
    refuse("there are ", pieces.size(), " pieces; ", knots.size(), " knots need ",
           knots.size() - 1);
  }
  std::size_t terms = 1;
  for (const auto& piece : pieces) terms = std::max(terms, piece.size());
  if (pieces.size() * terms > most_numbers) {
    refuse("there are ", pieces.size() * terms, " coefficients; the limit is ", most_numbers);
  }
  std::vector<double> padded(pieces.size() * terms);
  for (std::size_t i = 0; i < pieces.size(); ++i) std::ranges::copy(pieces[i], &padded[i * terms]);
  return padded;
}

std::vector<std::vector<double>> lines_through(const std::vector<double>& x,
                                               const std::vector<double>& y) {
  check_knots(x);
  if (y.size() != x.size()) refuse("there are ", y.size(), " values for ", x.size(), " knots");
  std::vector<std::vector<double>> lines;
  for (std::size_t i = 0; i + 1 < x.size(); ++i) {
    lines.push_back({y[i], (y[i + 1] - y[i]) / (x[i + 1] - x[i])});
  }
  return lines;
}

}  // namespace lockstep::detail
