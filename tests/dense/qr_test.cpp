// QR, least squares and orthonormal bases below their Views.

#include <doctest/doctest.h>

#include "core/heap.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/operands.hpp"

namespace lockstep::test {
namespace {

namespace qr = detail::qr;

/// Of roundoff, against the norm of a column.
constexpr double qr_units = 40;

/// Q C, by LAPACK's definition of the reflectors.
Exact reflected(const Exact& factors, const Exact& tau, Exact c) {
  for (Index k = tau.rows - 1; k >= 0; --k) {
    for (Index j = 0; j < c.cols; ++j) {
      Exact::Number dot = c(k, j);
      for (Index i = k + 1; i < c.rows; ++i) dot += std::conj(factors(i, k)) * c(i, j);
      dot *= tau(k, 0);
      c(k, j) -= dot;
      for (Index i = k + 1; i < c.rows; ++i) c(i, j) -= factors(i, k) * dot;
    }
  }
  return c;
}

template <class T>
void check_factors(const Operands<T>& before, const Placement& a, const Placement& tau,
                   const ContextOf<T>& context) {
  INFO(a.rows, " x ", a.cols);
  const Operands<T> after =
      before.after([&](const auto& at) { qr::geqrf(context, at(a), at(tau)); });
  const Exact factors = after.exact(a);
  const Exact r = factors.triangle(false, false);
  CHECK(units_by_columns(reflected(factors, after.exact(tau), r), before.exact(a)) <= qr_units);
  const Exact q = reflected(factors, after.exact(tau),
                            Exact::identity(a.rows, std::min<Index>(tau.rows, 12), r.unit));
  CHECK(units_from_orthonormal(q) <= qr_units);
  for (Index k = 0; k < tau.rows; ++k) REQUIRE(r(k, k).imag() == 0);
  CHECK(after.has_changed_only(before, {a, tau}));
}

/// With singular values from 1 down to 1 / condition, which no scaling of its columns shows.
template <class T>
Exact conditioned(Random& random, Index rows, Index cols, double condition) {
  Operands<T> source(random);
  Exact a = source.exact(source.add(rows, cols));
  for (Index e = 0; e < rows * cols; ++e) {
    const Index col = e / rows;
    a.entries[e] *= std::pow(
        condition, -static_cast<double>(col) / static_cast<double>(std::max<Index>(cols - 1, 1)));
  }
  return a * source.exact(source.add(cols, cols));
}

template <class T>
void check_basis(Random& random, const Exact& entries, const ContextOf<T>& context,
                 double units = qr_units) {
  Operands<T> before(random);
  const Placement a = before.add(entries);
  const Placement r = before.add(a.cols, a.cols);
  const Operands<T> after = before.after([&](const auto& at) {
    const auto triangle = at(r);
    qr::orthonormalize_checked(context, at(a), &triangle);
  });
  const Exact triangle = after.exact(r);
  CHECK(units_from_orthonormal(after.exact(a)) <= units);
  CHECK(units_by_columns(after.exact(a) * triangle, before.exact(a)) <= qr_units);
  CHECK(triangle.entries == triangle.triangle(false, false).entries);
  for (Index k = 0; k < r.rows; ++k)
    REQUIRE((triangle(k, k).imag() == 0 && triangle(k, k).real() >= 0));
  CHECK(after.has_changed_only(before, {a, r}));
}

TEST_SUITE("qr") {
  TEST_CASE_TEMPLATE("any shape is factored in LAPACK's format", T, LOCKSTEP_TEST_SCALARS) {
    Random random(1);
    for (int turn = 0; turn < 18; ++turn) {
      Operands<T> before(random);
      const Placement a = before.add(any_extent(random, 80), any_extent(random, 80));
      check_factors(before, a, before.add(std::min(a.rows, a.cols), 1),
                    solver_contexts<T>()[turn % 3]);
    }
  }

  TEST_CASE_TEMPLATE("tall matrices, and large ones on many threads", T, double,
                     std::complex<float>) {
    Random random(2);
    using Shapes = std::vector<std::pair<Index, Index>>;
    for (const auto& [m, n] :
         on_gpu() ? Shapes{{70001, 19}, {17000, 40}, {700, 330}} : Shapes{{4500, 11}, {130, 200}}) {
      Operands<T> before(random);
      const Placement a = before.add(m, n);
      check_factors(before, a, before.add(std::min(m, n), 1),
                    context_with<detail::EngineScalarOf<T>>(nullptr, {.threads = 5}));
    }
  }

  TEST_CASE_TEMPLATE("columns of zeros, repeated ones, and those at the ends of the range", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(3);
    const int most = std::numeric_limits<RealOf<T>>::max_exponent - 28;
    for (const auto& context : solver_contexts<T>()) {
      Operands<T> before(random);
      const Placement a = before.add(on_gpu() ? 1200 : 50, 21);
      for (Index j = 0; j < a.cols; ++j) {
        const auto scale =
            std::ldexp(RealOf<T>{1}, static_cast<int>(between(random, -1, 1)) * most);
        for (Index i = 0; i < a.rows; ++i) {
          before(a, i, j) = j % 7 == 3   ? T(0)
                            : j % 7 == 5 ? before(a, i, 0)
                                         : before(a, i, j) * scale;
        }
      }
      check_factors(before, a, before.add(a.cols, 1), context);
    }
  }

  TEST_CASE_TEMPLATE("long columns near overflow, and residues below the normal range", T, float,
                     double) {
    Random random(11);
    using Limits = std::numeric_limits<T>;
    for (const auto& context : solver_contexts<T>()) {
      Operands<T> before(random);
      const Placement huge = before.add(1024, 3);
      before.set(huge, [&](Index i, Index j) {
        return Limits::max() / 200 * (1 + before(huge, i, j) / 4);
      });
      check_factors(before, huge, before.add(3, 1), context);

      const Placement tiny = before.add(20, 4);
      before.set(tiny, [&](Index i, Index j) {
        return Limits::min() * (j < 3 ? 0.1 / Limits::epsilon() : 100 * before(tiny, i, j));
      });
      check_factors(before, tiny, before.add(4, 1), context);
    }
  }

  TEST_CASE("a reflector that is the identity leaves an Inf alone") {
    Random random(12);
    for (const auto& context : solver_contexts<double>()) {
      Operands<double> before(random);
      const Placement a = before.add(Exact{2, 2, 0, {1, 0, HUGE_VAL, 2}});
      const Placement tau = before.add(2, 1);
      CHECK(before.after([&](const auto& at) { qr::geqrf(context, at(a), at(tau)); })
                .exact(a)
                .entries == before.exact(a).entries);
    }
  }

  TEST_CASE("light rows keep their accuracy below a heavy one") {
    Random random(4);
    for (const auto& context : solver_contexts<float>()) {
      Operands<float> before(random);
      const Placement a = before.add(Exact{3, 2, 0, {1e30, 0, 0, 1e30, 3e-9, 4e-9}});
      const Placement tau = before.add(2, 1);
      Operands<float> after =
          before.after([&](const auto& at) { qr::geqrf(context, at(a), at(tau)); });
      CHECK(after(a, 1, 1) * 1e9 == doctest::Approx(-5));
      CHECK(after(tau, 0, 0) == 0);
    }
  }

  TEST_CASE_TEMPLATE("Q is applied from either side, and formed", T, LOCKSTEP_TEST_SCALARS) {
    Random random(5);
    for (int turn = 0; turn < 12; ++turn) {
      const auto context = solver_contexts<T>()[turn % 3];
      const std::string letters{"LR"[turn % 2], "NTC"[turn / 2 % 3]};
      const Index m = turn == 0 && on_gpu() ? 300 : any_extent(random, 60);
      Operands<T> operands(random);
      const Placement a = operands.add(m, between(random, m / 2, m));
      const Placement all = operands.add(a.cols, 1);
      const Placement tau{all.offset, between(random, a.cols / 2, a.cols), 1, all.strides};
      const Index others = turn < 2 ? 400 : any_extent(random, 9);
      const Placement c = letters[0] == 'L' ? operands.add(m, others) : operands.add(others, m);
      const Operands<T> before =
          operands.after([&](const auto& at) { qr::geqrf(context, at(a), at(all)); });
      const Operands<T> after = before.after([&](const auto& at) {
        qr::ormqr(context, letters.data(), &letters[1], at(a).read_only(), at(tau).read_only(),
                  at(c));
        qr::orgqr(context, at(a), at(tau).read_only());
      });
      INFO(m, " ", a.cols, " ", tau.rows, " ", letters);
      const Exact old = before.exact(c);
      const Exact q =
          reflected(before.exact(a), before.exact(tau), Exact::identity(m, m, old.unit));
      const Exact applied = q.under(letters[1]);
      CHECK((letters[0] == 'L' ? units_by_columns(after.exact(c), applied * old)
                               : units_by_columns(after.exact(c).under('T'),
                                                  (old * applied).under('T'))) <= qr_units);
      CHECK(units_between(after.exact(a), q.corner(m, a.cols)) <= qr_units);
      CHECK(after.has_changed_only(before, {a, c}));
    }
  }

  TEST_CASE_TEMPLATE("gels finds the best fit, or the shortest solution", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(6);
    for (int turn = 0; turn < 12; ++turn) {
      const std::string trans{"NTC"[turn / 2 % 3]};
      const Index few = any_extent(random, 30);
      const Index many = 2 * few + between(random, 0, 9);
      Operands<T> before(random);
      const Placement a = turn % 2 == 0 ? before.add(many, few) : before.add(few, many);
      const Placement b = before.add(many, any_extent(random, 4));
      const Exact system = before.exact(a).under(trans[0]);

      // The shortest solutions are those in the range of the adjoint.
      Operands<T> source(random);
      const Exact shortest = system.under('C') * source.exact(source.add(system.rows, b.cols));
      if (system.rows < system.cols) {
        before.assign({b.offset, few, b.cols, b.strides}, system * shortest);
      }
      const Operands<T> after = before.after([&](const auto& at) {
        qr::gels(solver_contexts<T>()[turn / 4], trans.c_str(), at(a), at(b));
      });
      const Exact x = after.exact(b).corner(system.cols, b.cols);
      INFO(a.rows, " x ", a.cols, " ", trans);
      if (system.rows < system.cols) {
        CHECK(units_by_columns(x, shortest) <= qr_units);
      } else {
        CHECK(units_between(system.under('C') * system * x, system.under('C') * before.exact(b)) <=
              10 * many);
      }
      CHECK(after.has_changed_only(before, {a, b}));
    }
  }

  TEST_CASE("gels names a column of zeros, and B stays as it was") {
    Random random(7);
    Operands<double> before(random);
    const Placement a = before.add(30, 12);
    const Placement b = before.add(30, 2);
    for (Index i = 0; i < a.rows; ++i) before(a, i, 9) = 0;
    const Operands<double> after = before.after([&](const auto& at) {
      CHECK(error_of<SingularMatrix>([&] {
              qr::gels(context_with<double>(), "N", at(a), at(b));
            }) == "lockstep::gels: A does not have full rank: the pivot is zero in column 10");
    });
    CHECK(after.has_changed_only(before, {a}));
  }

  TEST_CASE_TEMPLATE("a basis is orthonormal to roundoff for any condition", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(8);
    int turn = 0;
    for (const double condition : {1.0, 1e2, 1e4, 1e7, 1e9, 1e12, 1e15, 1e18}) {
      const Index cols = between(random, 1, 24);
      const Index rows = on_gpu() && turn % 3 == 0 ? 20000 : cols + between(random, 0, 200);
      INFO(rows, " x ", cols, " condition ", condition);
      check_basis<T>(random, conditioned<T>(random, rows, cols, condition),
                     solver_contexts<T>()[turn++ % 3]);
    }
  }

  TEST_CASE_TEMPLATE("a basis is orthonormal for deficient rank, and at the ends of the range", T,
                     float, std::complex<double>) {
    Random random(9);
    const long double huge = std::numeric_limits<RealOf<T>>::max() * 1e-9L;
    const std::function<Exact::Number(const Exact&, Index, Index)> kinds[] = {
        [](const Exact&, Index, Index) { return 0; },
        [](const Exact&, Index, Index) { return 0.1; },
        [](const Exact&, Index i, Index j) { return i == j / 2 ? 1 : 0; },
        [](const Exact& a, Index i, Index j) { return a(i, j % 4); },
        [](const Exact& a, Index i, Index j) { return j == 5 ? 0 : a(i, j); },
        [](const Exact&, Index i, Index j) { return std::pow(static_cast<double>(i) / 90, j); },
        [&](const Exact& a, Index i, Index j) {
          return j % 2 == 0 ? a(i, j) * huge : a(i, j) / huge;
        }};
    const Exact source = conditioned<T>(random, 90, 18, 1);
    for (const auto& kind : kinds) {
      CAPTURE(&kind - kinds);
      Exact a = source;
      for (Index e = 0; e < a.rows * a.cols; ++e) {
        a.entries[e] = kind(source, e % a.rows, e / a.rows);
      }
      // Equal terms all round the same way, so their sum meets the worst case of one unit for each.
      check_basis<T>(random, a, solver_contexts<T>().front(), &kind == kinds + 1 ? 90 : qr_units);
    }
  }

  TEST_CASE("a host matrix is factored on the card") {
    if (!on_gpu()) return;
    Random random(10);
    Operands<double> before(random);
    const Placement a = before.add(900, 200);
    const Placement tau = before.add(200, 1);
    Operands<double> after = before;
    qr::geqrf(detail::tuned_context<double>({.kind = Queue::Kind::host, .threads = 4}, detail::heap,
                                            {.offload = {Offload::always}}),
              after.at(after.buffer.data(), a), after.at(after.buffer.data(), tau));
    CHECK(units_by_columns(
              reflected(after.exact(a), after.exact(tau), after.exact(a).triangle(false, false)),
              before.exact(a)) <= qr_units);
  }
}

}  // namespace
}  // namespace lockstep::test
