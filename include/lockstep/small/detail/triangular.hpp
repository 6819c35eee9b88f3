#pragma once

// Like every algorithm in this folder, these end with their workers in sync.

#include <climits>

#include <lockstep/small/detail/steps.hpp>

namespace lockstep::detail::small {

struct TriangleForm {
  bool has_unit_diagonal = false;
  bool conjugated = false;
  int band = INT_MAX / 2;  ///< diagonals beside the main one
};

/// So many rows are solved for at once, as one row's sums would leave a CPU waiting for each other.
template <class L>
inline constexpr int rows_together = is_vector<typename L::Number, 2> && L::most_rows == 0 ? 4 : 1;

/// For the strip of B that begins at `col`, whose rows above `top` are solved already.
template <int Rows, class Row, class L, class B>
LOCKSTEP_FLAT void solve_rows(const L& l, TriangleForm form, const B& b, int top, int col) {
  using Number = typename B::Number;
  const auto entry = [&](int i, int k) { return conjugate_if(form.conjugated, Number(l(i, k))); };
  const Span<Rows> rows{0, Rows};
  Row x[Rows];
  ascend(rows, [&](int r) { x[r] = Row::at(b, top + r, col); });
  ascend(l.down().from(top > form.band ? top - form.band : 0).before(top), [&](int k) {
    const Row known = Row::at(b, k, col);
    ascend(rows, [&](int r) { x[r].subtract(entry(top + r, k), known); });
  });
  ascend(rows, [&](int r) {
    ascend(rows.before(r), [&](int q) { x[r].subtract(entry(top + r, top + q), x[q]); });
    if (!form.has_unit_diagonal) x[r].solve_with(entry(top + r, top + r));
    x[r].store(b, top + r, col);
  });
}

/// B = inverse(L) B, for the lower triangle of `l`. `Together` replaces rows_together.
template <int Together = 0, class Workers, class L, class B>
LOCKSTEP_FLAT void solve_lower(const Workers& workers, const L& l, TriangleForm form, const B& b) {
  using Number = typename B::Number;
  constexpr int few_rows = 8;  // that do not repay a barrier for each

  if (Workers::is_alone || b.rows <= few_rows * b.cols) {
    each_strip<Number>(workers, b.across(), [&]<class Row>(std::type_identity<Row>, int c) {
      constexpr int group = Together > 0 ? Together : rows_together<L>;
      const int grouped = group > 1 && form.band >= l.rows ? l.rows / group * group : 0;
      if constexpr (group > 1) {
        for (int top = 0; top < grouped; top += group) solve_rows<group, Row>(l, form, b, top, c);
      }
      ascend(l.down().from(grouped), [&](int i) { solve_rows<1, Row>(l, form, b, i, c); });
    });
  } else if constexpr (!Workers::is_alone) {
    const auto entry = [&](int i, int k) { return conjugate_if(form.conjugated, Number(l(i, k))); };
    const auto unknown = [&](const Number& side, int i) {
      return form.has_unit_diagonal ? side : unknown_of(side, entry(i, i));
    };
    // Whoever makes the last change to a row also divides it.
    workers.each(b.across(), [&](int c) { b(0, c) = unknown(b(0, c), 0); });
    ascend(l.down().before(b.rows - 1), [&](int k) {
      workers.sync();
      workers.each(l.down().from(k + 1).before(k + 2 + form.band), [&](int i) {
        ascend(b.across(), [&](int c) {
          Number x = b(i, c);
          if (i - k <= form.band) x = lu::less_product(x, entry(i, k), b(k, c));
          b(i, c) = i == k + 1 ? unknown(x, i) : x;
        });
      });
    });
  }
  workers.sync();
}

template <int Together = 0, class Workers, class U, class B>
LOCKSTEP_FLAT void solve_upper(const Workers& workers, const U& u, TriangleForm form, const B& b) {
  solve_lower<Together>(workers, u.reversed(), form, b.upside_down());
}

/// The first entry that is zero or not finite, counted from 1, or else 0.
template <class A>
LOCKSTEP_FLAT auto status_of_diagonal(const A& a) {
  using Number = typename A::Number;
  IntOf<Number> status = 0;
  ascend(a.down(), [&](int j) { note_failure(status, is_bad_pivot(Number(a(j, j))), j); });
  return status;
}

/// A status of 0 becomes n + 1 if a result of n rows is not finite.
template <class Workers, class Int, class X>
LOCKSTEP_FLAT Int with_result(const Workers& workers, Int status, const X& x) {
  using Number = typename X::Number;
  Like<Number, bool> is_usable = true;
  each_strip<Number>(Alone{}, x.across(), [&]<class Row>(std::type_identity<Row>, int c) {
    ascend(x.down(), [&](int i) { is_usable &= Row::at(x, i, c).are_finite(); });
  });
  note_failure(status, !is_usable, x.rows);
  workers.sync();
  return status;
}

}  // namespace lockstep::detail::small
