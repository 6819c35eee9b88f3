#pragma once

// QR by Householder reflections, and least squares.

#include <lockstep/small/detail/householder.hpp>

namespace lockstep::detail::small {

/// Clears column k below the diagonal, reflects B along, and returns the reflector's tau.
template <class Workers, class A, class B>
LOCKSTEP_FLAT auto reduce_column(const Workers& workers, const A& a, int k, const B& b) {
  const auto tau = make_reflector(workers, a.column(k), k);
  if constexpr (Workers::is_alone || !LOCKSTEP_GPU_PASS) {
    reflect_columns(workers, tau, k, a.column(k), a, a.across().from(k + 1));
    if (b.cols > 0) {
      reflect_columns(workers, tau, k, a.column(k), b.leading(a.rows, b.cols), b.across());
    }
  } else {
    using Step = decltype(a.row_step + b.row_step);
    workers.each(Span<0>{k + 1, a.cols + b.cols}, [&](int j) {
      const auto column = [&](const auto& of, int l) {
        return Operand<typename A::Number, false, 0, 0, Step>{of.column(l).data, a.rows, 1,
                                                              of.row_step, 0};
      };
      // One call, so no thread diverges.
      reflect(tau, k, a.down().from(k + 1), a.column(k),
              j < a.cols ? column(a, j) : column(b, j - a.cols));
    });
  }
  workers.sync();
  return tau;
}

/// Entries near 1 are multiplied by this before they are squared, so that no length underflows.
template <class Real>
inline constexpr PlainOf<Real> lift_of_short_columns =
    sizeof(PlainOf<Real>) == 4 ? 0x1p48 : 0x1p496;

/// Brings the longest remaining column to place k, and returns where it was. Lengths are computed
/// anew, as updating them cancels. `down` keeps their squares in range.
template <class Workers, class A, class Room, class Real>
LOCKSTEP_FLAT auto take_column(const Workers& workers, const A& a, int k, const Real& down,
                               const Room& squares) {
  constexpr PlainOf<Real> lift = lift_of_short_columns<Real>;
  workers.each(a.across().from(k), [&](int j) {
    const auto lifted = [&](int i) -> Real { return a(i, j) * down * lift; };
    squares(j) = dot(a.down().from(k), lifted, lifted);
  });
  workers.sync();
  const auto longest = largest_in(a.across().from(k), [&](int j) -> Real { return squares(j); });
  swap_rows(workers, a.transposed(), k, longest.at);
  workers.sync();
  return longest.at;
}

/// The first column of R that is not finite, counted from 1, or else 0.
template <class A>
LOCKSTEP_FLAT auto status_of_r(const A& a) {
  using Real = typename A::Number;
  IntOf<Real> status = 0;
  ascend(a.across(), [&](int j) {
    note_failure(status, !is_finite(greatest_size<Real>(a.down().before(j + 1), a.column(j))), j);
  });
  return status;
}

template <class Workers, class A, class Tau>
LOCKSTEP_FLAT auto geqrf(const Workers& workers, const A& a, const Tau& tau) {
  ascend(a.across().before(a.rows), [&](int k) {
    const auto own = reduce_column(workers, a, k, a.leading(a.rows, 0));
    workers.once([&] { tau(k) = own; });
  });
  const auto status = status_of_r(a);
  workers.sync();
  return status;
}

/// With column pivoting. `work` takes a number for each column.
template <class Workers, class A, class Tau, class Columns, class Work>
LOCKSTEP_FLAT auto geqp3(const Workers& workers, const A& a, const Tau& tau, const Columns& columns,
                         const Work& work) {
  using Real = typename A::Number;
  const Scale<Real> scale(greatest_size(workers, a.transposed(), work));
  workers.each(a.across(), [&](int j) { columns(j) = j + 1; });
  ascend(a.across().before(a.rows), [&](int k) {
    swap_rows(workers, columns, k, take_column(workers, a, k, scale.down, work));
    const auto own = reduce_column(workers, a, k, a.leading(a.rows, 0));
    workers.once([&] { tau(k) = own; });
  });
  const auto status = status_of_r(a);
  workers.sync();
  return status;
}

/// Turns the first `rank` rows of R into (T 0) Z, with Z in their last columns and in `tau`.
template <class Workers, class R, class Tau, class Rank>
LOCKSTEP_FLAT void make_triangular(const Workers& workers, const R& r, const Rank& rank,
                                   const Tau& tau) {
  using Real = typename R::Number;
  descend(r.down(), [&](int k) {
    const auto tail = r.across().from(k + 1);
    const auto is_in_z = [&](int j) { return rank > k && rank <= j; };
    const auto v = [&](int j) -> Real { return choose(is_in_z(j), r(k, j), 0); };
    const auto reflector = reflector_for(r(k, k), tail, v);
    workers.sync();
    workers.each(tail, [&](int j) { r(k, j) = choose(is_in_z(j), reflector(v(j)), r(k, j)); });
    workers.once([&] {
      r(k, k) = reflector.beta;
      tau(k) = reflector.tau;
    });
    workers.sync();
    if (anywhere(reflector.tau != 0)) {
      reflect_columns(workers, reflector.tau, k, v, r.transposed(), r.down().before(k));
    }
    workers.sync();
  });
}

template <class Int>
struct LeastSquares {
  Int status;  ///< 1 if A or the solution is not finite, and otherwise 0
  Int rank;
};

/// The given one, or the level of rounding if that is negative.
template <class Real>
LOCKSTEP_INLINE double tolerance_of_rank(double given, int rows, int cols) {
  return given < 0 ? (4.0 + (rows > cols ? rows : cols)) * epsilon<Real> : given;
}

/// The shortest x of those that minimise |A x - b|, for each column of B, as in LAPACK's gelsy. The
/// rank ends where R's diagonal falls to the tolerance times its first entry. `work` takes two
/// numbers for each column of A.
template <class Workers, class A, class B, class Work, class Real = typename A::Number>
LOCKSTEP_FLAT auto gels(const Workers& workers, const A& a, const B& b, const Work& work,
                        double given_tolerance) {
  const int n = a.cols;
  const auto tolerance =
      static_cast<PlainOf<Real>>(tolerance_of_rank<Real>(given_tolerance, a.rows, n));
  const auto r = a.leading(a.rows < n ? a.rows : n, n);
  const auto origins = work.part(n, n);
  const Real greatest = greatest_size(workers, a.transposed(), work);
  const Scale<Real> scale(greatest);
  // B is scaled down no further than X needs, as its other columns may be far smaller.
  using Limits = std::numeric_limits<Real>;
  constexpr int roomy = Limits::max_exponent - Limits::digits - 10;
  const auto of_b = exponent_of(greatest_size<Real>(
      b.across(), [&](int c) { return greatest_size<Real>(a.down(), b.column(c)); }));
  const Scale<Real> scale_of_b(
      power_of_two<Real>(choose(of_b > roomy, of_b - roomy, choose(of_b < 0, of_b, 0))));
  workers.sync();
  each_entry(workers, a, [&](int i, int j) { a(i, j) *= scale.down; });
  each_entry(workers, b.leading(a.rows, b.cols), [&](int i, int c) { b(i, c) *= scale_of_b.down; });
  workers.sync();

  // src/small/pivoted_qr.cpp overloads these two steps for its workers.
  Position<Real> rank = 0;
  ascend(r.down(), [&](int k) {
    const auto origin = take_column(workers, a, k, Real(1), work);
    reduce_column(workers, a, k, b);
    workers.once([&] { origins(k) = Real(origin); });
    rank = choose(rank == k && size_of(a(k, k)) > tolerance * size_of(a(0, 0)), k + 1, rank);
  });
  workers.sync();
  const bool is_deficient = anywhere(rank < n);
  if (is_deficient) make_triangular(workers, r, rank, work);

  // The two scales may be too far apart for one factor.
  const auto exponent = exponent_of(scale_of_b.up) + exponent_of(scale.down);
  const Real scales[2] = {power_of_two<Real>(exponent >> 1),
                          power_of_two<Real>(exponent - (exponent >> 1))};
  const auto x = b.leading(n, b.cols);
  workers.each(b.across(), [&](int c) {
    const auto own = x.column(c);
    ascend(own.down().from(r.rows), [&](int k) { own(k) = 0; });
    descend(r.down(), [&](int k) {
      const Real rest = own(k) - dot(r.across().from(k + 1), r.row(k), own);
      own(k) = choose(rank > k, rest / choose(rank > k, r(k, k), 1), 0);
    });
    ascend(r.down().before(is_deficient ? n : 0), [&](int k) {
      const auto v = [&](int j) -> Real { return choose(rank > k && rank <= j, r(k, j), 0); };
      reflect(Real(work(k)), k, r.across().from(k + 1), v, own);
    });
    descend(r.down(), [&](int k) { swap_rows(Alone{}, own, k, Position<Real>(origins(k))); });
    ascend(own.down(), [&](int k) { own(k) = own(k) * scales[0] * scales[1]; });
    ascend(b.down().from(n).before(a.rows), [&](int i) { b(i, c) *= scale_of_b.up; });
  });
  workers.sync();

  const Real of_x = greatest_size<Real>(
      b.across(), [&](int c) { return greatest_size<Real>(x.down(), x.column(c)); });
  IntOf<Real> status = 0;
  note_failure(status, !is_finite(greatest) || !is_finite(of_x), 0);
  workers.sync();
  return LeastSquares<IntOf<Real>>{status, IntOf<Real>(rank)};
}

}  // namespace lockstep::detail::small
