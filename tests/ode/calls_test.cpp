#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include <lockstep/ode/in_kernel.hpp>

#include "ode/cells.hpp"
#include "support/errors.hpp"
#include "support/graph.hpp"
#include "support/stops.hpp"

namespace lockstep::test::ode {
namespace {

enum Kind { swings, relaxes, drains, explodes, turns_nan, is_nan, kinds };

/// The cell's number picks its equation. All start from (1, 0).
struct Mixed {
  static constexpr int unknowns = 2;
  int period = kinds;

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int cell, Real t, const Real* y, Real* f) const {
    const auto kind = cell % period;
    f[1] = 0;
    LOCKSTEP_IF (kind == int{swings}) {
      f[0] = y[1];
      f[1] = -y[0];
    } else LOCKSTEP_IF (kind == int{relaxes}) {
      f[0] = -1e7 * (y[0] - cos(t)) - sin(t);
    } else LOCKSTEP_IF (kind == int{drains}) {
      f[0] = -1;
    } else LOCKSTEP_IF (kind == int{explodes}) {
      f[0] = y[0] * y[0];
    } else {
      f[0] = sqrt(select(kind == int{turns_nan}, 1.5, -1.0) - t);
    }
  }
};

template <class Space>
Cells<Space> fresh_cells(const Space& space, int count) {
  return Cells(space, count, 2, [](int, int i) { return 1 - i; });
}

constexpr OdeOptions<2> usual{.relative = 1e-7, .absolute = 1e-9};

template <class Space, class... Method>
void check_failures(const Space& space, Method... method) {
  auto cells = fresh_cells(space, 5 * kinds);
  OdeOptions<2> options = usual;
  options.non_negative = {true, false};
  options.throws = false;
  integrate("mixed", space, method..., Mixed{}, cells.y, 0, 1.55, options, cells.records);
  cells.fetch();
  for (int first = 0; first < 5 * kinds; first += kinds) {
    for (const int kind : {swings, relaxes, drains}) {
      CHECK(cells.record(first + kind).status == OdeStatus::success);
      CHECK(std::abs(cells(first + kind, 0) - (kind == drains ? 0 : std::cos(1.55))) < 1e-6);
    }
    CHECK(cells(first + drains, 0) >= 0);
    CHECK(cells.record(first + explodes).status == OdeStatus::step_underflow);
    CHECK(std::abs(cells.record(first + explodes).time - 1) < 1e-4);
    CHECK(std::isfinite(cells(first + explodes, 0)));
    CHECK(cells.record(first + turns_nan).status == OdeStatus::not_finite);
    CHECK(std::abs(cells.record(first + turns_nan).time - 1.5) < 1e-6);
    CHECK(std::abs(cells(first + turns_nan, 0) - (1 + std::sqrt(1.5))) < 1e-5);
    CHECK(cells.record(first + is_nan).status == OdeStatus::not_finite);
    CHECK(cells.record(first + is_nan).time == 0);
    CHECK(cells(first + is_nan, 0) == 1);
  }
}

template <class Space>
struct InOwnKernel {
  Kokkos::View<double**, Space> y;
  perf::Array<OdeRecord, Space> records;

  KOKKOS_FUNCTION void operator()(Index cell) const {
    const auto own = Kokkos::subview(y, cell, Kokkos::ALL());
    records(cell) = integrate_in_thread(Mixed{}, cell, own, 0, 1.25,
                                        {.relative = 1e-7, .absolute = 1e-9}, records(cell));
  }
};

struct Wave {
  static constexpr int unknowns = 1;

  KOKKOS_FUNCTION void operator()(int /*cell*/, float t, const float* /*y*/, float* f) const {
    f[0] = std::cos(t);
  }
};

struct Decay {
  KOKKOS_FUNCTION void operator()(int /*cell*/, double /*t*/, const double* y, double* f) const {
    f[0] = -y[0];
  }
};

/// One unknown runs into zero, and the other is switched on. Both are too fast for any step to
/// place that moment within the tolerance. The third has no rate outside the interval.
struct Jumps {
  static constexpr int unknowns = 3;

  template <class Real>
  KOKKOS_FUNCTION void operator()(std::int64_t /*cell*/, Real t, const Real* /*y*/, Real* f) const {
    f[0] = -1e6;
    f[1] = t > 1.5 ? 1e6 : 0;
    f[2] = t < 0 || t > 2.3 ? NAN : 0;
  }
};

template <class Space, class... Method>
void check_jumps(const Space& space, Method... method) {
  Cells cells(space, 1, 3, [](int, int i) { return i == 0 ? 1e6 : 0; });
  integrate("jumps", space, method..., Jumps{}, cells.y, 0, 2.3, {.non_negative = true});
  cells.fetch();
  CHECK(cells(0, 0) == 0);
  CHECK(cells(0, 1) == doctest::Approx(0.8e6).epsilon(1e-5));
}

TEST_SUITE("ode_calls") {
  TEST_CASE("jumps in the rates are passed") {
    on_test_space([](auto space) {
      check_jumps(space);
      check_jumps(space, bdf);
    });
  }

  TEST_CASE("the time of a float system does not drift over many steps") {
    on_test_space([]<class Space>(Space space) {
      Cells<Space, float> cells(space, 1, 1, [](int, int) { return 0; });
      integrate("many steps", space, dormand_prince, Wave{}, cells.y, 0, 10,
                {.longest_step = 2e-4});
      cells.fetch();
      CHECK(std::abs(cells(0, 0) - std::sin(10)) < 2e-5);
    });
  }

  TEST_CASE("a cell that fails keeps its last good state, says why, and harms no other") {
    on_test_space([](auto space) {
      check_failures(space);
      check_failures(space, bdf);
    });
  }

  TEST_CASE("by default, failure throws after all other cells are done") {
    on_test_space([](auto space) {
      auto cells = fresh_cells(space, 2 * kinds);
      try {
        integrate("burn", space, Mixed{}, cells.y, 0, 1.25, usual);
        FAIL("it did not throw");
      } catch (const IntegrationFailed& failure) {
        CHECK(failure.count() == 4);
        CHECK(failure.cells() ==
              std::vector<std::int64_t>{explodes, is_nan, kinds + explodes, kinds + is_nan});
        CHECK(std::string(failure.what()) == Has{R"(integrate("burn"): cell 3 stopped at t = )"});
        CHECK(std::string(failure.what()) ==
              Has{"too short for the time to resolve; 3 more failed"});
      }
      cells.fetch();
      CHECK(std::abs(cells(kinds + relaxes, 0) - std::cos(1.25)) < 1e-6);

      auto one = fresh_cells(space, 1);
      CHECK(error_of([&] {
              integrate("short", space, Mixed{}, one.y, 0, 100, {.most_steps = 20}, one.records);
            }) == Has{"it reached most_steps"});
      one.fetch();
      CHECK(one.record(0).steps + one.record(0).rejections == 20);
      CHECK(std::abs(one(0, 0) - std::cos(one.record(0).time)) < 1e-5);
    });
  }

  TEST_CASE("the default takes Jacobians only where it is stiff, and steps carry over") {
    on_test_space([](auto space) {
      auto cells = fresh_cells(space, 2);
      constexpr double interval = 0.01;
      for (int call = 0; call < 40; ++call) {
        integrate("steps", space, Mixed{2}, cells.y, call * interval, (call + 1) * interval, usual,
                  cells.records);
        cells.fetch();
        CHECK(cells.record(swings).jacobians == 0);
        CHECK(cells.record(relaxes).jacobians > 0);
        if (call > 2) CHECK(cells.record(swings).steps == 1);
        if (call > 2) CHECK(cells.record(relaxes).steps == 1);
      }
      CHECK(std::abs(cells(relaxes, 0) - std::cos(0.4)) < 1e-6);

      const double before = cells(swings, 0);
      const double step = cells.record(swings).step;
      integrate("no time", space, Mixed{2}, cells.y, 0.4, 0.4, usual, cells.records);
      cells.fetch();
      CHECK(cells(swings, 0) == before);
      CHECK(cells.record(swings).steps == 0);
      CHECK(cells.record(swings).step == step);
    });
  }

  TEST_CASE("a thread integrates inside the user's kernel") {
    on_test_space([]<class Space>(Space space) {
      auto cells = fresh_cells(space, kinds);
      Kokkos::parallel_for(detail::range(space, kinds), InOwnKernel<Space>{cells.y, cells.records});
      cells.fetch();
      CHECK(std::abs(cells(swings, 1) + std::sin(1.25)) < 1e-6);
      CHECK(std::abs(cells(relaxes, 0) - std::cos(1.25)) < 1e-6);
      CHECK(cells.record(relaxes).time == 1.25);
      CHECK(cells.record(is_nan).status == OdeStatus::not_finite);
    });
  }

  TEST_CASE("a View may give the size, in any layout, and a late start costs no digits") {
    on_test_space([]<class Space>(Space space) {
      const auto memory = to_view(space, std::vector<double>{1, 7, 2, 7, 3, 7});
      const Kokkos::View<double* [1], Kokkos::LayoutStride, Space> y(
          memory.data(), Kokkos::LayoutStride(3, 2, 1, 1));
      integrate("late", space, dormand_prince, Decay{}, y, 1e15, 1e15 + 1, {.relative = 1e-10});
      const std::vector<double> after = to_vector(space, memory);
      for (int e = 0; e < 6; e += 2) {
        CHECK(std::abs(after[e] - (1 + 0.5 * e) * std::exp(-1)) < 1e-9);
        CHECK(after[e + 1] == 7);
      }
    });
  }

  TEST_CASE("wrong arguments are refused before anything is written") {
    on_test_space([]<class Space>(Space space) {
      auto cells = fresh_cells(space, 3);
      const auto refusal = [&](double t1, const OdeOptions<2>& options) {
        return error_of([&] { integrate("wrong", space, Mixed{}, cells.y, 0, t1, options); });
      };
      CHECK(refusal(NAN, {}) == Has{"t1 is nan"});
      CHECK(refusal(1, {.relative = -1}) == Has{"relative is -1"});
      CHECK(refusal(1, {.absolute = {1, 0}}) == Has{"absolute is 0 for unknown 1"});
      CHECK(refusal(1, {.most_steps = 0}) == Has{"most_steps is 0"});
      CHECK(refusal(1, {.longest_step = 0}) == Has{"longest_step is 0"});
      CHECK(refusal(1, {.throws = false}) == Has{"it needs records"});
      const auto other = fresh_cells(space, 4);
      CHECK(error_of([&] {
              integrate("wrong", space, Mixed{}, cells.y, 0, 1, {}, other.records);
            }) == Has{"there are 4 records"});
      CHECK(error_of([&] {
              integrate("wrong", space, Mixed{}, decltype(cells.y)("y", 2, 3), 0, 1);
            }) == Has{"y has 3 unknowns for each of 2 cells; the functor takes 2"});
      CHECK_NOTHROW(integrate("none", space, Mixed{}, decltype(cells.y)("y", 0, 2), 0, 1));
      cells.fetch();
      CHECK(cells(0, 0) == 1);
    });
    if (on_gpu()) return;
    double y[1] = {1};
    CHECK(last_words([&] {
            static_cast<void>(
                integrate_in_thread(dormand_prince, Decay{}, 0, y, 0, 1, {.absolute = 0}));
          }) == Has{"must be positive"});
  }

  TEST_CASE("a call that does not throw can be captured in a graph") {
    if (!on_gpu()) return;
    Graph::on_non_blocking_stream([](const Kokkos::DefaultExecutionSpace& space) {
      auto cells = fresh_cells(space, 100);
      const Graph graph(space, [&] {
        integrate("graph", space, Mixed{1}, cells.y, 0, 0.5, {.throws = false}, cells.records);
      });
      graph.launch(space);
      graph.launch(space);
      space.fence();
      cells.fetch();
      CHECK(std::abs(cells(99, 0) - std::cos(1)) < 1e-5);
    });
  }
}

}  // namespace
}  // namespace lockstep::test::ode
