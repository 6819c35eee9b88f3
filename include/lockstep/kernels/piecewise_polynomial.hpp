#pragma once

#include <vector>

#include <lockstep/flow/math.hpp>
#include <lockstep/kernels/detail/piecewise_table.hpp>
#include <lockstep/kernels/detail/table.hpp>

namespace lockstep::kernels {

/// A function of x that is a polynomial between each two knots, and constant beyond the outer ones.
///
/// Scalar is the type of the Views that it will run on, in the execution space Space. Making one
/// waits for `space`, and throws Error unless the knots increase and the sizes agree.
template <class Scalar, class Space = Kokkos::DefaultExecutionSpace>
class PiecewisePolynomial {
 public:
  /// From knots[i] on, the function is the sum of pieces[i][j] * (x - knots[i])^j.
  PiecewisePolynomial(const Space& space, const std::vector<double>& knots,
                      const std::vector<std::vector<double>>& pieces)
      : PiecewisePolynomial(space, detail::table_of_pieces(knots, pieces, is_single)) {}

  /// Linear interpolation in a table.
  static PiecewisePolynomial through(const Space& space, const std::vector<double>& x,
                                     const std::vector<double>& y) {
    return {space, detail::table_through(x, y, is_single)};
  }

  template <class Flow, class Real>
  KOKKOS_FUNCTION Real operator()(Flow flow, Real x) const {
    using Int = Like<Real, int>;
    const int count = knots_.extent_int(0) - 1;
    const Real inside =
        lockstep::min(lockstep::max(x, flow.load(knots_, 0)), flow.load(knots_, count));

    // A bisection that takes as many steps for every x.
    Int piece = 0;
    for (int left = count; left > 1; left -= left / 2) {
      const Int middle = piece + left / 2;
      piece = flow.select(flow.load(knots_, middle) <= inside, middle, piece);
    }

    const Real knot = flow.load(knots_, piece);
    Real offset = inside - knot;
    if (scales_.size() > 0) {
      const Real scale = flow.load(scales_, piece);
      offset = inside * scale - knot * scale;
    }
    Real sum = 0;
    for (int term = terms_; term-- > 0;) {
      sum = sum * offset + flow.load(pieces_, piece * terms_ + term);
    }
    return sum;
  }

 private:
  static constexpr bool is_single = sizeof(Scalar) == sizeof(float);

  PiecewisePolynomial(const Space& space, const detail::PiecewiseTable& table)
      : terms_(table.terms) {
    const auto copy = [&](const char* label, const std::vector<double>& values) {
      return detail::make_table<Scalar>(label, space, {values.begin(), values.end()});
    };
    knots_ = copy("Lockstep::knots", table.knots);
    pieces_ = copy("Lockstep::pieces", table.coefficients);
    if (!table.scales.empty()) scales_ = copy("Lockstep::scales", table.scales);
  }

  Kokkos::View<const Scalar*, typename Space::memory_space> knots_, pieces_, scales_;
  int terms_;
};

}  // namespace lockstep::kernels
