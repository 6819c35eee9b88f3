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

/// B = inverse(L) B, for the lower triangle of `l`.
template <class Workers, class L, class B>
LOCKSTEP_FLAT void solve_lower(const Workers& workers, const L& l, TriangleForm form, const B& b) {
  using Number = typename B::Number;
  const auto entry = [&](int i, int k) { return conjugate_if(form.conjugated, Number(l(i, k))); };
  const auto unknown = [&](const Number& side, int i) {
    return form.has_unit_diagonal ? side : unknown_of(side, entry(i, i));
  };
  constexpr int few_rows = 8;  // that do not repay a barrier for each

  if (Workers::is_alone || b.rows <= few_rows * b.cols) {
    workers.each(b.across(), [&](int c) {
      ascend(l.down(), [&](int i) {
        Number x = b(i, c);
        ascend(l.down().from(i > form.band ? i - form.band : 0).before(i),
               [&](int k) { x = lu::less_product(x, entry(i, k), b(k, c)); });
        b(i, c) = unknown(x, i);
      });
    });
  } else if constexpr (!Workers::is_alone) {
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

template <class Workers, class U, class B>
LOCKSTEP_FLAT void solve_upper(const Workers& workers, const U& u, TriangleForm form, const B& b) {
  solve_lower(workers, u.reversed(), form, b.upside_down());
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
  Like<typename X::Number, bool> is_usable = true;
  each_entry(Alone{}, x, [&](int i, int j) { is_usable &= is_finite(x(i, j)); });
  note_failure(status, !is_usable, x.rows);
  workers.sync();
  return status;
}

}  // namespace lockstep::detail::small
