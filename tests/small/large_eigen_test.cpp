// Tridiagonal matrices that are hard for divide and conquer: all of them deflate, or none, or their
// eigenvalues differ by about the tolerance.

#include <algorithm>
#include <cmath>
#include <functional>

#include <doctest/doctest.h>

#include <lockstep/small/batched.hpp>

#include "small/verdicts.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

struct Tridiagonal {
  std::string name;
  std::function<double(Index)> diagonal;
  std::function<double(Index)> beside;
};

std::vector<Tridiagonal> hard_tridiagonals(Index n, double unit) {
  const auto constant = [](double value) { return [=](Index) { return value; }; };
  const auto wilkinson = [](Index order) {
    return [=](Index i) { return std::abs(double(i % order) - double(order - 1) / 2); };
  };
  const auto glue = [](double size) { return [=](Index i) { return i % 21 == 20 ? size : 1; }; };
  const auto graded = [=](Index i) { return std::pow(unit, 2.0 * double(i) / double(n)); };
  return {
      {"second differences", constant(2), constant(-1)},
      {"Clement", constant(0), [=](Index i) { return std::sqrt((i + 1) * (n - 1 - i)); }},
      {"Wilkinson", wilkinson(n), constant(1)},
      {"glued Wilkinson", wilkinson(21), glue(std::sqrt(unit))},
      {"barely glued Wilkinson", wilkinson(21), glue(300 * unit)},
      {"graded", graded, graded},
      {"identity", constant(1), constant(0)},
      {"near the identity", constant(1), constant(40 * unit)},
      {"equal pairs", constant(0), [](Index i) { return double(i % 2); }},
      {"weak chain", [](Index i) { return std::sin(double(i * i)); }, constant(std::sqrt(unit))}};
}

template <class T, class Space>
void check_hard_tridiagonals(const Space& space, Index n) {
  const double unit = std::numeric_limits<T>::epsilon() / 2;
  const std::vector<Tridiagonal> kinds = hard_tridiagonals(n, unit);
  const Index count = std::ssize(kinds);
  std::vector<T> given(count * n * n);
  for (Index row = 0; row < count * n; ++row) {
    const Index i = row % n;
    T* const entry = &given[row * n + i];
    entry[0] = static_cast<T>(kinds[row / n].diagonal(i));
    if (i + 1 < n) entry[1] = entry[n] = static_cast<T>(kinds[row / n].beside(i));
  }

  const auto a = to_view(space, given);
  const auto w = to_view(space, std::vector<T>(count * n));
  const auto info = to_view(space, std::vector<int>(count, -1));
  syev_batched(space, "V", "L",
               Kokkos::View<T***, Kokkos::LayoutRight, Space>(a.data(), count, n, n),
               Kokkos::View<T**, Kokkos::LayoutRight, Space>(w.data(), count, n), info);
  const std::vector<T> vectors = to_vector(space, a);
  const std::vector<T> values = to_vector(space, w);

  for (Index s = 0; s < count; ++s) {
    const auto part_of = [&](const std::vector<T>& all, Index cols) {
      const auto first = all.begin() + s * n * cols;
      return Exact{cols, n, unit, {first, first + n * cols}}.under('T');
    };
    SmallSystem after{};
    after.status = to_vector(space, info)[s];
    after.numbers[of_a] = part_of(vectors, n);
    after.numbers[of_vector] = part_of(values, 1);
    INFO(kinds[s].name, " of order ", n);
    CHECK(fault_of({{Solver::syev, 'L'}, MatrixKind::random, part_of(given, n), {}, 0}, after) ==
          "");
  }
}

TEST_SUITE("batched_solvers") {
  TEST_CASE("eigenproblems that are hard for divide and conquer") {
    on_test_space([](const auto& space) {
      check_hard_tridiagonals<double>(space, 107);
      check_hard_tridiagonals<float>(space, 84);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
