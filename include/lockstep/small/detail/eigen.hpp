#pragma once

// Symmetric eigenproblems: reflections to a tridiagonal matrix, and then the implicit QL method.

#include <lockstep/small/detail/householder.hpp>
#include <lockstep/small/detail/short_eigen.hpp>

namespace lockstep::detail::small {

/// Needs both triangles. It leaves the reflectors below the subdiagonal.
template <class Workers, class A, class Diagonal, class Work>
LOCKSTEP_FLAT void tridiagonalise(const Workers& workers, const A& a, const Diagonal& diagonal,
                                  const Work& beside, const Work& tau, const Work& w) {
  using Real = typename A::Number;
  ascend(a.down().before(a.rows - 1), [&](int k) {
    const auto v = a.column(k);
    const auto rest = a.down().from(k + 1);
    const Real own = make_reflector(workers, v, k + 1);
    workers.once([&] {
      tau(k) = own;
      beside(k) = v(k + 1);
      v(k + 1) = 1;
    });
    if (k + 2 == a.rows) return;
    workers.sync();
    workers.each(rest, [&](int j) { w(j) = own * dot(rest, a.column(j), v); });
    workers.sync();
    const Real along_v = own * dot(rest, w, v) / 2;
    workers.sync();
    workers.each(rest, [&](int j) { w(j) -= along_v * v(j); });
    workers.sync();
    workers.each(rest, [&](int j) {
      const Real of_v = w(j);
      const Real of_w = v(j);
      assign(rest, a.column(j), [&](int i) { return a(i, j) - v(i) * of_v - w(i) * of_w; });
    });
    workers.sync();
  });
  workers.each(a.down(), [&](int j) { diagonal(j) = a(j, j); });
  workers.sync();
}

/// Replaces the reflectors by their product.
template <class Workers, class A, class Work>
LOCKSTEP_FLAT void accumulate_reflectors(const Workers& workers, const A& a, const Work& tau) {
  using Real = typename A::Number;
  descend(a.down(), [&](int j) {
    const Real own = j > 0 ? tau(j - 1) : Real(0);
    const auto v = a.column(j > 0 ? j - 1 : 0);
    const auto tail = a.down().from(j + 1);
    workers.each(tail, [&](int l) {
      a(j, l) = 0;
      if (j > 0) reflect(own, j, tail, v, a.column(l));
    });
    workers.each(a.down().from(j), [&](int i) { a(i, j) = i == j ? 1 - own : -own * v(i); });
    workers.sync();
  });
}

/// The rows from `first` to `last` of a tridiagonal matrix, which nothing couples to later ones.
template <class Real>
struct Unreduced {
  int first;
  Position<Real> last;
  int last_of_any_lane;
  Real last_diagonal;
};

template <class Diagonal, class Work, class Real = typename Diagonal::Number>
LOCKSTEP_FLAT Unreduced<Real> unreduced_from(int first, const Diagonal& d, const Work& e) {
  constexpr auto unit = epsilon<Real> / 2;
  Unreduced<Real> block{first, Position<Real>(first), first, d(first)};
  ascend(d.down().from(first).before(d.rows - 1), [&](int i) {
    if (block.last_of_any_lane < i) return;
    const Real negligible = unit * (size_of(d(i)) + size_of(d(i + 1))) + unit * unit;
    const auto goes_on = block.last == i && size_of(e(i)) > negligible;
    block.last = choose(goes_on, i + 1, block.last);
    block.last_diagonal = choose(goes_on, d(i + 1), block.last_diagonal);
    if (anywhere(goes_on)) block.last_of_any_lane = i + 1;
  });
  return block;
}

/// One QL step with Wilkinson's shift. It tells rotated(i, rotation) what it did to rows i and i
/// + 1.
template <class Real, class Diagonal, class Work, class Rotated>
LOCKSTEP_FLAT void chase_bulge(const Unreduced<Real>& block, const Diagonal& d, const Work& e,
                               const Rotated& rotated) {
  constexpr auto least_square = smallest_normal<Real> / epsilon<Real>;
  struct Row {
    Real diagonal, beside;
  };
  const int first = block.first;
  const Real coupling = choose(block.last > first, e(first), 1);
  const Real half_gap = (d(first + 1) - d(first)) / 2;
  const Real distance = signed_like(root_of(half_gap * half_gap + coupling * coupling), half_gap);
  Real g = block.last_diagonal - d(first) + coupling * coupling / (half_gap + distance);
  Real cosine = 1;
  Real sine = 1;
  Real moved = 0;
  const auto row_at = [&](int i) { return Row{d(i), e(i)}; };
  Row last = row_at(block.last_of_any_lane);
  stream<false>(
      d.down().from(first).before(block.last_of_any_lane), row_at, [&](int i, const Row& row) {
        const auto takes_part = block.last > i;
        const Real bulge = sine * row.beside;
        const Real kept = cosine * row.beside;
        const Real square = bulge * bulge + g * g;
        const auto turns = takes_part && square > least_square;
        const Real reciprocal = reciprocal_root_of(choose(turns, square, 1));
        const Rotation<Real> turn{choose(turns, g * reciprocal, 1),
                                  choose(turns, bulge * reciprocal, 0)};
        e(i + 1) = choose(block.last > i + 1, choose(turns, square * reciprocal, g), last.beside);
        const Real below = last.diagonal - moved;
        last = row;
        const Real change = (row.diagonal - below) * turn.sine + 2 * turn.cosine * kept;
        moved = turn.sine * change;
        d(i + 1) = below + moved;
        g = choose(takes_part, turn.cosine * change - kept, g);
        cosine = turn.cosine;
        sine = choose(takes_part, turn.sine, 1);
        rotated(i, turn);
      });
  d(first) -= moved;
  e(first) = choose(block.last > first, g, e(first));
}

/// Rotates the columns of `z` along, which may have no rows. Returns whether it did not converge.
template <class Workers, class Z, class Diagonal, class Work>
LOCKSTEP_FLAT auto iterate_ql(const Workers& workers, const Z& z, const Diagonal& d, const Work& e,
                              const Work& cosines, const Work& sines) {
  using Real = typename Z::Number;
  constexpr int most_steps = 60;  // for one eigenvalue, which usually takes two
  Like<Real, bool> has_failed = false;
  ascend(d.down().before(d.rows - 1), [&](int first) {
    for (int step = 0;; ++step) {
      const Unreduced<Real> block = unreduced_from(first, d, e);
      if (step == most_steps) has_failed = has_failed || block.last > first;
      if (step == most_steps || block.last_of_any_lane == first) return;
      if constexpr (Workers::is_alone) {
        chase_bulge(block, d, e, [&](int i, const Rotation<Real>& turn) {
          ascend(z.down(), [&](int row) { turn(z(row, i), z(row, i + 1)); });
        });
      } else {
        workers.sync();
        workers.once([&] {
          chase_bulge(block, d, e, [&](int i, const Rotation<Real>& turn) {
            cosines(i) = turn.cosine;
            sines(i) = turn.sine;
          });
        });
        workers.sync();
        workers.each(z.down(), [&](int row) {
          Real right = z(row, block.last);
          stream<false>(d.down().from(first).before(block.last), z.row(row), [&](int i, Real left) {
            Rotation<Real>{cosines(i), sines(i)}(left, right);
            z(row, i + 1) = right;
            right = left;
          });
          z(row, first) = right;
        });
      }
    }
  });
  workers.sync();
  return has_failed;
}

template <int Order, class A, class Values>
LOCKSTEP_FLAT void syev_of_order(const A& matrix, const Values& values) {
  using Real = typename A::Number;
  Real a[Order][Order];
  Real w[Order][1];
  const auto own = local(a);
  each_entry(Alone{}, own, [&](int i, int j) { a[i][j] = matrix(i, j); });
  diagonalise(a, w);
  sort(Alone{}, local(w), true,
       [&](int j, const auto& other) { swap_rows(Alone{}, own.transposed(), j, other); });
  each_entry(Alone{}, own, [&](int i, int j) { matrix(i, j) = a[i][j]; });
  ascend(own.down(), [&](int j) { values(j) = w[j][0]; });
}

/// Overwrites all of A, with the eigenvectors if they are wanted. `work` takes three numbers for
/// each row. Returns 1 if A or an eigenvalue is not finite, 2 if it did not converge, or else 0.
template <class Workers, class A, class Values, class Work>
LOCKSTEP_FLAT auto syev(const Workers& workers, bool wants_vectors, bool is_lower, const A& a,
                        const Values& values, const Work& work) {
  using Real = typename A::Number;
  const int n = a.rows;
  workers.each(a.down(), [&](int i) {
    ascend(a.across().before(i), [&](int j) { a(i, j) = a(j, i) = is_lower ? a(i, j) : a(j, i); });
  });
  workers.sync();
  const Real greatest = greatest_size(workers, a.transposed(), values, true);
  const Scale<Real> scale(greatest);
  each_entry(workers, a, [&](int i, int j) { a(i, j) *= scale.down; });
  workers.sync();

  Like<Real, bool> has_failed = false;
  if (n == 2 || n == 3) {
    workers.once([&] {
      if constexpr (A::most_rows == 0 || A::most_rows >= 2) {
        if (n == 2) syev_of_order<2>(a, values);
      }
      if constexpr (A::most_rows == 0 || A::most_rows >= 3) {
        if (n == 3) syev_of_order<3>(a, values);
      }
    });
    workers.sync();
  } else {
    const Work parts[3] = {work.part(0, n), work.part(n, n), work.part(2 * n, n)};
    // A team's workers take a column each at first, and then a row. Both should be neighbours.
    constexpr bool turns = !Workers::is_alone && !A::by_rows;
    const auto reduce = [&](const auto& q) {
      tridiagonalise(workers, q, values, parts[0], parts[1], parts[2]);
      if (wants_vectors) accumulate_reflectors(workers, q, parts[1]);
    };
    if constexpr (turns) reduce(a.transposed());
    if constexpr (!turns) reduce(a);
    const auto z = a.leading(wants_vectors ? n : 0, n);
    workers.each(z.down().before(turns ? n : 0), [&](int i) {
      ascend(z.across().before(i), [&](int j) { lu::exchange(z(i, j), z(j, i)); });
    });
    if (n > 0) workers.once([&] { parts[0](n - 1) = 0; });
    workers.sync();
    has_failed = iterate_ql(workers, z, values, parts[0], parts[1], parts[2]);
    sort(workers, values, true,
         [&](int j, const auto& other) { swap_rows(workers, z.transposed(), j, other); });
  }
  workers.each(values.down(), [&](int j) { values(j) *= scale.up; });
  workers.sync();

  IntOf<Real> status = 0;
  note_failure(status, !is_finite(greater_of(greatest, greatest_size<Real>(a.down(), values))), 0);
  note_failure(status, has_failed, 1);
  workers.sync();
  return status;
}

}  // namespace lockstep::detail::small
