#pragma once

// Tridiagonal and banded systems, with partial pivoting and in LAPACK's storage.

#include <lockstep/small/detail/lu.hpp>

namespace lockstep::detail::small {

/// Three neighbouring entries of a row, and its entry in the first column of B.
template <class Number>
struct TridiagonalRow {
  Number first, second, third, side;

  /// As a row of U. `below` has the next two unknowns, and moves up by one row.
  LOCKSTEP_FLAT void solve(Number (&below)[2]) const {
    const Number rest = lu::less_product(lu::less_product(side, third, below[1]), second, below[0]);
    below[1] = below[0];
    below[0] = unknown_of(rest, first);
  }
};

/// One step of elimination, between the row that was no pivot's and the next one.
template <class Number, class Row = TridiagonalRow<Number>>
struct RowStep {
  Like<Number, bool> swaps;
  Number multiplier;

  LOCKSTEP_FLAT RowStep(const Row& left, const Row& next)
      : swaps(outranks(rank_as_pivot(next.first), rank_as_pivot(left.first))),
        multiplier(by_pivot(choose(swaps, next.first, left.first))(
            choose(swaps, left.first, next.first))) {}

  /// Of one column, it leaves the pivot row's entry in `of_u` and returns the other row's.
  LOCKSTEP_FLAT Number combine(Number& of_u, const Number& above, const Number& under) const {
    const Number kept = choose(swaps, under, above);
    const Number rest = lu::less_product(choose(swaps, above, under), multiplier, kept);
    of_u = kept;
    return rest;
  }

  /// Returns the row of U.
  LOCKSTEP_FLAT Row apply(Row& left, const Row& next) const {
    Row of_u = next;
    of_u.first = choose(swaps, next.first, left.first);
    left.first = combine(of_u.second, left.second, next.second);
    left.second = combine(of_u.third, Number(0), next.third);
    left.side = combine(of_u.side, left.side, next.side);
    return of_u;
  }
};

/// Leaves the three diagonals of U in `diagonal`, `upper` and `lower`.
template <class Lower, class Diagonal, class Upper, class B>
LOCKSTEP_FLAT void eliminate_tridiagonal(const Lower& lower, const Diagonal& diagonal,
                                         const Upper& upper, const B& b) {
  using Number = typename B::Number;
  using Row = TridiagonalRow<Number>;
  const int n = diagonal.rows;
  const Number zero(0);
  const auto side = [&](int i) { return b.cols > 0 ? b(i, 0) : zero; };
  const auto below = [&](int i) {
    return Row{lower(i), diagonal(i + 1), i + 2 < n ? upper(i + 1) : zero, side(i + 1)};
  };
  Row left{diagonal(0), n > 1 ? upper(0) : zero, zero, side(0)};  // of the row that was no pivot's
  stream(diagonal.down().before(n - 1), below, [&](int i, const Row& next) {
    const RowStep<Number> step(left, next);
    const Row of_u = step.apply(left, next);
    diagonal(i) = of_u.first;
    upper(i) = of_u.second;
    lower(i) = of_u.third;
    if (b.cols > 0) b(i, 0) = of_u.side;
    ascend(b.across().from(1),
           [&](int c) { b(i + 1, c) = step.combine(b(i, c), b(i, c), b(i + 1, c)); });
  });
  diagonal(n - 1) = left.first;
  if (b.cols > 0) b(n - 1, 0) = left.side;
}

/// Each row needs the one before, so only the right-hand sides are shared out, on the way back.
template <class Workers, class Lower, class Diagonal, class Upper, class B>
LOCKSTEP_FLAT auto gtsv(const Workers& workers, const Lower& lower, const Diagonal& diagonal,
                        const Upper& upper, const B& b) {
  using Number = typename B::Number;
  using Row = TridiagonalRow<Number>;
  const int n = diagonal.rows;
  const Number zero(0);
  IntOf<Number> status = 0;
  if (n == 0) return status;
  workers.once([&] { eliminate_tridiagonal(lower, diagonal, upper, b); });
  workers.sync();

  // A thread on its own judges the pivots as it meets them, to spare a pass over them.
  const auto judge = [&](int i, const Number& pivot) {
    status = choose(is_bad_pivot(pivot), i + 1, status);
  };
  if (!Workers::is_alone || b.cols == 0) {
    descend(diagonal.down(), [&](int i) { judge(i, diagonal(i)); });
  }
  workers.each(b.across(), [&](int c) {
    const auto of_u = [&](int i) {
      return Row{diagonal(i), i + 1 < n ? upper(i) : zero, i + 2 < n ? lower(i) : zero, b(i, c)};
    };
    Number below[2] = {zero, zero};
    stream<false>(diagonal.down(), of_u, [&](int i, const Row& row) {
      row.solve(below);
      b(i, c) = below[0];
      if (Workers::is_alone) judge(i, row.first);
    });
  });
  workers.sync();
  return status;
}

/// Entry (i, j) of the matrix is band(below + above + i - j, j). The first `below` rows of `band`
/// are room for what the swaps fill in.
template <class Workers, class Band, class B>
LOCKSTEP_FLAT auto gbsv(const Workers& workers, int below, int above, const Band& band,
                        const B& b) {
  using Number = typename B::Number;
  const int n = band.cols;
  const int filled = below + above;
  IntOf<Number> status = 0;
  if (n == 0) return status;
  each_entry(workers, band.leading(below, n), [&](int i, int j) { band(i, j) = Number(0); });
  workers.sync();

  const Operand<Number, Band::by_rows> a{&band(filled, 0), n, n, band.row_step,
                                         band.col_step - band.row_step};
  ascend(a.down(), [&](int j) {
    const auto rows = a.down().from(j).before(j + below + 1);
    const auto cols = a.across().from(j).before(j + filled + 1);
    const auto pivot = take_pivot(workers, a, j, rows, cols, [&](int, const auto& row) {
      swap_rows(workers, b, j, row, rows.from(j + 1), b.across());
    });
    note_failure(status, is_bad_pivot(pivot), j);
    eliminate(workers, a, j, rows.from(j + 1), cols.from(j + 1));
    subtract_outer(workers, b, rows.from(j + 1), b.across(), a.column(j), b.row(j));
  });
  workers.sync();
  solve_upper(workers, a, {.band = filled}, b);
  return status;
}

}  // namespace lockstep::detail::small
