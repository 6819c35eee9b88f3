#pragma once

// A = L L^H, on the lower triangle. The transpose of an upper triangle holds the conjugate of A,
// whose L is the transpose of the U that is wanted.

#include <lockstep/small/detail/triangular.hpp>

namespace lockstep::detail::small {

/// Returns the first column whose pivot is not positive and finite, counted from 1, or else 0.
template <class Workers, class A>
LOCKSTEP_FLAT auto potrf(const Workers& workers, const A& a) {
  using Number = typename A::Number;
  using Real = RealOf<Number>;
  IntOf<Number> status = 0;
  ascend(a.down(), [&](int j) {
    const auto remainder = [&](int i) {
      Number x = a(i, j);
      ascend(a.across().before(j),
             [&](int k) { x = lu::less_product(x, a(i, k), conjugate_if(true, a(j, k))); });
      return x;
    };
    const Real pivot = real_part(remainder(j));
    const auto is_usable = pivot > 0 && is_finite(pivot);
    note_failure(status, !is_usable, j);
    const Real root = root_of(choose(is_usable, pivot, 1));
    const Number reciprocal(1 / root);
    workers.each(a.down().from(j + 1), [&](int i) { a(i, j) = scaled(reciprocal, remainder(i)); });
    workers.sync();
    workers.once([&] { a(j, j) = Number(choose(is_usable, root, pivot)); });
  });
  workers.sync();
  return status;
}

/// `conjugated` is for the transpose of an upper triangle.
template <class Workers, class L, class B>
LOCKSTEP_FLAT void potrs(const Workers& workers, const L& l, bool conjugated, const B& b) {
  solve_lower(workers, l, {.conjugated = conjugated}, b);
  solve_upper(workers, l.transposed(), {.conjugated = !conjugated}, b);
}

}  // namespace lockstep::detail::small
