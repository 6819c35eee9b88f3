#pragma once

#include <lockstep/small/detail/arguments.hpp>
#include <lockstep/small/detail/triangular.hpp>

namespace lockstep {
namespace detail::small {

template <char Side, char Uplo, char Trans, char Diag, class Workers, class A, class B>
LOCKSTEP_WHOLE auto checked_trsm(const Workers& workers, const EntryOf<B>& alpha, const A& a,
                                 B& b) {
  using Number = NumberOf<B>;
  static_assert(is_one_of<Side, 'L', 'R'> && is_one_of<Uplo, 'L', 'U'> &&
                    is_one_of<Trans, 'N', 'T', 'C'> && is_one_of<Diag, 'N', 'U'>,
                "lockstep: the letters of a trsm are L or R; L or U; N, T or C; and N or U");
  static_assert(have_same_numbers<A, B>, "lockstep: A and B of a trsm must hold one type");
  static_assert(
      may_be_square<A> && may_agree<fixed_rows<A>, fixed_rows<B, Side == 'L' ? 'N' : 'T'>>,
      "lockstep: A of a trsm must be square, and fit B on the given side");
  constexpr bool transposes = (Trans != 'N') != (Side == 'R');
  const auto triangle = transposed_if<transposes>(to_read(workers, a));
  const auto x = transposed_if < Side == 'R' > (to_write(workers, b));
  require(triangle.rows == triangle.cols && triangle.rows == x.rows,
          "lockstep: A of a trsm must be square, and fit B on the given side");

  const Number weight = number_for<B>(alpha);
  if (anywhere(!(weight == Number(1)))) {
    each_entry(workers, x, [&](int i, int j) {
      x(i, j) = choose(weight == Number(0), Number(0), scaled(weight, x(i, j)));
    });
    workers.sync();
  }
  const auto status = Diag == 'U' ? IntOf<Number>(0) : status_of_diagonal(triangle);
  const TriangleForm form{.has_unit_diagonal = Diag == 'U', .conjugated = Trans == 'C'};
  if constexpr ((Uplo == 'L') != transposes) solve_lower(workers, triangle, form, x);
  if constexpr ((Uplo == 'L') == transposes) solve_upper(workers, triangle, form, x);
  return with_result(workers, status, x);
}

}  // namespace detail::small

/// lockstep::trsm inside a kernel. Returns 0, or the first diagonal entry that is zero or not
/// finite, counted from 1, or n + 1 if only the solution is not finite.
template <char Side, char Uplo, char Trans = 'N', char Diag = 'N', class A, class B>
LOCKSTEP_INLINE auto trsm_in_thread(const detail::small::EntryOf<B>& alpha, const A& a, B&& b) {
  return detail::small::checked_trsm<Side, Uplo, Trans, Diag>(detail::small::Alone{}, alpha, a, b);
}

template <char Side, char Uplo, char Trans = 'N', char Diag = 'N', class Team, class A, class B>
LOCKSTEP_INLINE int trsm_in_team(const Team& team, const detail::small::EntryOf<B>& alpha,
                                 const A& a, B&& b) {
  return detail::small::checked_trsm<Side, Uplo, Trans, Diag>(detail::small::gathered(team), alpha,
                                                              a, b);
}

}  // namespace lockstep
