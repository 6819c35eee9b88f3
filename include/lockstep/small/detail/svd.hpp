#pragma once

// The singular value decomposition by one-sided Jacobi rotations, which make the columns of a tall
// matrix orthogonal. Their lengths are then the singular values. They suit lanes, teams and the
// smallest orders; bidiagonal.hpp has the rest.

#include <lockstep/small/detail/bidiagonal.hpp>
#include <lockstep/small/detail/short_eigen.hpp>

namespace lockstep::detail::small {

/// A shorter column of a matrix near 1 counts as zero. The product of two such squares is normal.
template <class Real>
inline constexpr PlainOf<Real> least_square_of_column =
    sizeof(PlainOf<Real>) == 4 ? 0x1p-60 : 0x1p-210;

/// Rotates V along, which may have no rows. Returns whether it did not converge.
template <class Workers, class U, class V, class Marks>
LOCKSTEP_FLAT auto orthogonalise(const Workers& workers, const U& u, const V& v,
                                 const Marks& has_turned) {
  using Real = typename U::Number;
  using Plain = PlainOf<Real>;
  constexpr int most_sweeps = 60;
  const int n = u.cols;
  const Plain per_tolerance = 1 / (epsilon<Real> * (1 + root_of(static_cast<Plain>(u.rows))));
  const auto treat = [&](int p, int q) {
    const Real pp = dot(u.down(), u.column(p), u.column(p));
    const Real qq = dot(u.down(), u.column(q), u.column(q));
    const Real pq = dot(u.down(), u.column(p), u.column(q));
    const Real excess = pq * per_tolerance;
    const auto turns = excess * excess > pp * qq && pp > least_square_of_column<Real> &&
                       qq > least_square_of_column<Real>;
    if (!anywhere(turns)) return;
    const auto turn = jacobi_rotation(pp, qq, pq, turns);
    ascend(u.down(), [&](int i) { turn(u(i, p), u(i, q)); });
    ascend(v.down(), [&](int i) { turn(v(i, p), v(i, q)); });
    has_turned(p) = choose(turns, 1, has_turned(p));
  };

  for (int sweep = 1;; ++sweep) {
    workers.each(u.across(), [&](int p) { has_turned(p) = 0; });
    // The pairs with one sum modulo n have no column in common.
    ascend(u.across(), [&](int sum) {
      workers.sync();
      workers.each(u.across(), [&](int p) {
        const int q = p <= sum ? sum - p : sum - p + n;
        if (p < q) treat(p, q);
      });
    });
    workers.sync();
    const auto goes_on = greatest_size<Real>(u.across(), has_turned) > 0;
    workers.sync();
    if (sweep == most_sweeps || !anywhere(goes_on)) return goes_on;
  }
}

/// Where it is `wanted`, makes column j a unit vector that is orthogonal to the earlier ones.
template <class U, class Condition>
LOCKSTEP_FLAT void complete_basis(const U& u, int j, const Condition& wanted) {
  using Real = typename U::Number;
  const auto earlier = u.across().before(j);
  const auto own = u.column(j);
  const auto freest =
      largest_in(u.down(), [&](int i) -> Real { return -dot(earlier, u.row(i), u.row(i)); });
  ascend(u.down(),
         [&](int i) { own(i) = choose(wanted, choose(freest.at == i, 1, Real(0)), own(i)); });
  for (int pass = 0; pass < 2; ++pass) {
    ascend(earlier, [&](int l) {
      const Real along = choose(wanted, dot(u.down(), u.column(l), own), 0);
      ascend(u.down(), [&](int i) { own(i) -= along * u(i, l); });
    });
  }
  const Real length = choose(wanted, root_of(dot(u.down(), own, own)), 1);
  ascend(u.down(), [&](int i) { own(i) /= length; });
}

/// The eigenvectors of U^T U leave little for the rotations to do.
template <class U, class V>
LOCKSTEP_FLAT void start_from_eigenvectors(const U& u, const V& v) {
  using Real = typename U::Number;
  constexpr Span<3> three{0, 3};
  Real basis[3][3] = {};
  Real values[3][1];
  ascend(three, [&](int i) {
    ascend(three.before(i + 1),
           [&](int j) { basis[i][j] = dot(u.down(), u.column(i), u.column(j)); });
  });
  diagonalise(basis, values);
  ascend(u.down(), [&](int i) {
    const Real row[3] = {u(i, 0), u(i, 1), u(i, 2)};
    ascend(three, [&](int j) {
      u(i, j) = row[0] * basis[0][j] + row[1] * basis[1][j] + row[2] * basis[2][j];
    });
  });
  ascend(v.down(), [&](int i) { ascend(three, [&](int j) { v(i, j) = basis[i][j]; }); });
}

template <class Workers, class U, class Values, class V>
LOCKSTEP_FLAT void sort_triplets(const Workers& workers, const U& u, const Values& values,
                                 const V& v) {
  sort(workers, values, false, [&](int j, const auto& other) {
    if (v.rows == 0) return;
    swap_rows(workers, u.transposed(), j, other);
    swap_rows(workers, v.transposed(), j, other);
  });
}

/// For a matrix near 1, and an identity in V. Returns whether it did not converge.
template <class Workers, class U, class Values, class V>
LOCKSTEP_FLAT auto svd_by_rotations(const Workers& workers, const U& u, const Values& values,
                                    const V& v) {
  using Real = typename U::Number;
  if constexpr (U::most_cols == 0 || U::most_cols >= 3) {
    if (u.cols == 3) workers.once([&] { start_from_eigenvectors(u, v); });
  }
  const auto has_failed = orthogonalise(workers, u, v, values);

  workers.each(u.across(), [&](int j) { values(j) = dot(u.down(), u.column(j), u.column(j)); });
  workers.sync();
  sort_triplets(workers, u, values, v);
  if (v.rows > 0) {
    workers.each(u.across(), [&](int j) {
      const Real length = root_of(choose(values(j) > least_square_of_column<Real>, values(j), 1));
      ascend(u.down(), [&](int i) { u(i, j) /= length; });
    });
    workers.sync();
    workers.once([&] {
      ascend(u.across(), [&](int j) {
        const auto is_zero = values(j) <= least_square_of_column<Real>;
        if (anywhere(is_zero)) complete_basis(u, j, is_zero);
      });
    });
    workers.sync();
  }
  workers.each(u.across(), [&](int j) { values(j) = root_of(values(j)); });
  return has_failed;
}

/// Replaces a tall matrix by its U. If V has no rows, neither U nor V is wanted. The status is as
/// for syev.
template <class Workers, class U, class Values, class V>
LOCKSTEP_FLAT auto svd(const Workers& workers, const U& u, const Values& values, const V& v) {
  using Real = typename U::Number;
  const Real greatest = greatest_size(workers, u.transposed(), values);
  const Scale<Real> scale(greatest);
  each_entry(workers, u, [&](int i, int j) { u(i, j) *= scale.down; });
  each_entry(workers, v, [&](int i, int j) { v(i, j) = i == j ? 1 : 0; });
  workers.sync();
  Like<Real, bool> has_failed = false;
  constexpr bool is_sequential = Workers::is_alone && !is_lanes<Real> && U::most_cols == 0;
  if (is_sequential && u.cols > 4 && u.cols <= most_bidiagonal_order &&
      anywhere(is_finite(greatest))) {
    if constexpr (is_sequential) {
      has_failed = svd_by_reflections(u, values, v);
      sort_triplets(workers, u, values, v);
    }
  } else {
    has_failed = svd_by_rotations(workers, u, values, v);
  }
  workers.each(u.across(), [&](int j) { values(j) *= scale.up; });
  workers.sync();

  IntOf<Real> status = 0;
  note_failure(status, !is_finite(greater_of(greatest, greatest_size<Real>(u.across(), values))),
               0);
  note_failure(status, has_failed, 1);
  workers.sync();
  return status;
}

/// A = R S, with an orthogonal R and a symmetric S that has no negative eigenvalue.
template <int Order, class A, class R, class S>
LOCKSTEP_FLAT auto polar(const A& a, const R& r, const S& s) {
  using Real = typename A::Number;
  Real u[Order][Order];
  Real v[Order][Order];
  Real values[Order][1];
  const auto left = local(u);
  const auto right = local(v);
  each_entry(Alone{}, left, [&](int i, int j) { u[i][j] = a(i, j); });
  const auto status = svd(Alone{}, left, local(values), right);
  each_entry(Alone{}, left, [&](int i, int j) {
    r(i, j) = dot(left.across(), left.row(i), right.row(j));
    if (j > i) return;
    const auto stretched = [&](int l) -> Real { return v[i][l] * values[l][0]; };
    s(i, j) = s(j, i) = dot(left.across(), stretched, right.row(j));
  });
  return status;
}

}  // namespace lockstep::detail::small
