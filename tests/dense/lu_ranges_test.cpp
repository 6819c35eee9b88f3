// The solvers on numbers of very different sizes, and on zeros.

#include <doctest/doctest.h>

#include <lockstep/dense/lu.hpp>
#include <lockstep/dense/lu_batched.hpp>
#include <lockstep/dense/trsm.hpp>

#include "support/system_views.hpp"

namespace lockstep::test {
namespace {

constexpr std::array algorithms{Algorithm::automatic, Algorithm::portable};

/// Calls check(system) after each routine that can has overwritten B with the solution.
template <class T, class Check>
void solve_in_every_way(const System<T>& system, const Check& check) {
  for (const Algorithm algorithm : algorithms) {
    check(through_views<T>(
        system, [&](const auto& space, const auto& a, const auto& b, const auto&,
                    const auto& pivots) { gesv(space, a, b, pivots, {.algorithm = algorithm}); }));
    check(through_views<T>(
        system, [&](const auto& space, const auto& a, const auto& b, const auto&, const auto&) {
          trsm(space, "L", "L", "T", "N", T(1), a, b, {.algorithm = algorithm});
        }));
  }
  check(through_views<T>(system, []<class Space>(const Space& space, const auto& a, const auto& b,
                                                 const auto&, const auto& pivots) {
    const auto batch = [](const auto& one) {
      return view_in<T, Space>(one.data(), {0,
                                            1,
                                            Index(one.extent(0)),
                                            Index(one.extent(1)),
                                            {1, Index(one.stride(0)), Index(one.stride(1))}});
    };
    const Kokkos::View<int**, Kokkos::LayoutRight, Space> rows(pivots.data(), 1, pivots.size());
    getrf_batched(space, batch(a), rows, to_view(space, std::vector<int>(1)));
    getrs_batched(space, "N", batch(a), rows, batch(b));
  }));
}

/// Solves a diagonal system, and holds each quotient to a few units of its size.
template <class T>
void check_quotients(const std::vector<std::array<T, 2>>& fractions, Index sides) {
  using Limits = std::numeric_limits<RealOf<T>>;
  Random random(1);
  const Index n = std::ssize(fractions);
  System<T> system(random, n, n, sides);
  system.set(system.a, [&](Index i, Index j) { return i == j ? fractions[i][1] : T(0); });
  system.set(system.b, [&](Index i, Index) { return fractions[i][0]; });
  solve_in_every_way(system, [&](System<T> solved) {
    for (Index i = 0; i < n; ++i) {
      const Exact::Number right = Exact::Number(fractions[i][0]) / Exact::Number(fractions[i][1]);
      const Exact::Number found = solved(solved.b, i, sides - 1);
      INFO(fractions[i][0], " / ", fractions[i][1], " gave ", found);
      CHECK(std::abs(found - right) <=
            4 * (Limits::epsilon() * std::abs(right) + Limits::denorm_min()));
    }
  });
}

/// The largest error of an unknown, relative to the solution, whose entries are all about 1.
template <class T>
double error_with_penalties(double penalty, bool has_whole_rows, bool is_mixed,
                            Algorithm algorithm) {
  constexpr Index n = 150;
  Random random(2);
  System<T> system(random, n, n, 1);
  system.set(system.a, [&](Index i, Index j) {
    const T entry = system(system.a, i, j) + T(i == j ? 30 : 0);
    return i % 70 == 3 && (has_whole_rows || i == j) ? penalty * entry : entry;
  });
  const auto right = [](Index i) { return 1 + static_cast<double>(i % 7) / 8; };
  system.set(system.b, [&](Index i, Index) {
    Exact::Number sum = 0;
    for (Index j = 0; j < n; ++j) {
      sum += Exact::Number(system(system.a, i, j)) * Exact::Number(right(j));
    }
    if constexpr (std::is_floating_point_v<T>) {
      return sum.real();
    } else {
      return sum;
    }
  });
  system = through_views<T>(system, [&](const auto& space, const auto& a, const auto& b,
                                        const auto& x, const auto& pivots) {
    if (is_mixed) {
      CHECK(!gesv_mixed(space, a, b, x, {.algorithm = algorithm}).fell_back);
    } else {
      gesv(space, a, b, pivots, {.algorithm = algorithm});
    }
  });
  double worst = 0;
  for (Index i = 0; i < n; ++i) {
    const double error = std::abs(system(is_mixed ? system.x : system.b, i, 0) - right(i));
    if (!(error <= worst)) worst = error;
  }
  return worst;
}

TEST_SUITE("lu_ranges") {
  TEST_CASE("complex quotients at both ends of the range") {
    using T = std::complex<double>;
    constexpr double t = 0x1p-1074;
    check_quotients<T>({{T(1.2e308, 1.2e308), T(1, 1)}}, 1);
    check_quotients<T>({{T(t, 7 * t), T(2 * t, t)}}, 1);
  }

  TEST_CASE_TEMPLATE("quotients of any sizes", T, LOCKSTEP_TEST_SCALARS) {
    using Limits = std::numeric_limits<RealOf<T>>;
    Random random(3);
    const auto any = [&] {
      const Index exponent =
          between(random, Limits::min_exponent - Limits::digits + 2, Limits::max_exponent - 1);
      return T(Exact::Number(random_scalar<T>(random) + T(2)).real() *
               std::ldexp(0.5L, static_cast<int>(exponent)));
    };
    const auto number = [&] {
      if constexpr (std::is_floating_point_v<T>) {
        return any();
      } else {
        return between(random, 0, 1) == 0 ? any() * T(0.6, -0.8) : any() + T(0, 1) * any();
      }
    };
    for (const std::size_t n : {1, 5, 20, 32, 200}) {
      std::vector<std::array<T, 2>> fractions;
      while (fractions.size() < n) {
        const std::array fraction{number(), number()};
        const Exact::Number quotient = Exact::Number(fraction[0]) / Exact::Number(fraction[1]);
        if (std::abs(quotient) < Limits::max() / 2) fractions.push_back(fraction);
      }
      for (const Index sides : {1, 37}) check_quotients(fractions, sides);
    }
  }

  TEST_CASE_TEMPLATE("in trsm, a zero right-hand side stays zero on a diagonal of zero", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(4);
    for (const Index n : {1, 7, 150}) {
      System<T> system(random, n, n, n, Layouts::any);
      system.set(system.a, [&](Index i, Index j) { return i == j && i != n / 2 ? 2 : 0; });
      system.set(system.b, [&](Index i, Index j) { return i != n / 2 && j != n / 2 ? 6 : 0; });
      System<T> right = system;
      right.set(right.b, [&](Index i, Index j) { return system(system.b, i, j) / T(2); });
      for (const Algorithm algorithm : algorithms) {
        for (const char* letters : {"LLN", "LUC", "RLT", "RUN"}) {
          const System<T> solved = through_views<T>(
              system,
              [&](const auto& space, const auto& a, const auto& b, const auto&, const auto&) {
                trsm(space, letters, letters + 1, letters + 2, "N", T(1), a, b,
                     {.algorithm = algorithm});
              });
          CHECK(solved.exact(solved.b).entries == right.exact(right.b).entries);
        }
      }
    }
  }

  TEST_CASE_TEMPLATE("with penalties, mixed precision is as accurate as gesv", T, double,
                     std::complex<double>) {
    for (const Algorithm algorithm : algorithms) {
      for (const double penalty : {1e8, 1e20, 1e40, 1e200}) {
        CAPTURE(penalty);
        // A backward error of sqrt(n) u, and a componentwise condition number of about 7.
        constexpr double bound = 1e-14;
        CHECK(error_with_penalties<T>(penalty, false, false, algorithm) < bound);
        CHECK(error_with_penalties<T>(penalty, false, true, algorithm) < bound);
        CHECK(error_with_penalties<T>(penalty, true, true, algorithm) < bound);
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::test
