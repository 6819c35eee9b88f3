#include <lockstep/dense/lu_results.hpp>

#include "mpi/ranks.hpp"
#include "support/errors.hpp"
#include "support/systems.hpp"

namespace lockstep::test {
namespace {

/// A system whose A and B are dealt out at random.
template <class T>
struct SpreadSystem {
  using Scalar = detail::EngineScalarOf<T>;

  System<T> system;
  distributed::GridContext<Scalar> context;
  std::vector<int> rows = std::vector<int>(system.for_pivots.rows);
  Holdings<T> holdings{context.grid, system.buffer};

  SpreadSystem(Random& random, const mpi::Grid& grid, System<T> whole, Index block,
               bool stages = false)
      : system(std::move(whole)), context(context_on<Scalar>(grid, {}, stages)) {
    mpi::Layout layout = random_layout(random, grid, system.a, 1);
    layout.row_block = layout.col_block = block;
    holdings.add(system.a, layout);
    holdings.add(system.b, random_layout(random, grid, system.b, 9));
  }

  [[nodiscard]] lu::Pivots<int> pivots() { return {rows.data(), std::ssize(rows), 1, {1, 0}}; }

  void getrf() {
    holdings.run([&](const auto& own) { distributed::getrf(context, own[0], pivots()); });
  }
  void getrs(const char* trans) {
    holdings.run([&](const auto& own) {
      distributed::getrs(context, trans, read_only(own[0]), pivots().read_only(), own[1]);
    });
  }
  void gesv() {
    holdings.run([&](const auto& own) { distributed::gesv(context, own[0], pivots(), own[1]); });
  }
};

TEST_SUITE("mpi") {
  TEST_CASE_TEMPLATE("LU keeps its bound for any shape and block", T, LOCKSTEP_TEST_SCALARS) {
    Random random(1);
    for (const mpi::Grid& grid : all_grids()) {
      for (int turn = 0; turn < 6; ++turn) {
        const auto extent = [&] { return between(random, 0, between(random, 0, 5) == 0 ? 2 : 40); };
        const System<T> before(random, extent(), extent(), 1);
        SpreadSystem<T> spread(random, grid, before, between(random, 1, 14), turn % 2 == 1);
        INFO("grid ", grid.rows(), " x ", grid.cols(), ", turn ", turn);
        spread.getrf();
        CHECK(fault_of_factors(before.exact(before.a), spread.system.exact(before.a),
                               spread.rows) == "");
      }
    }
  }

  TEST_CASE("LU has the pivots of one process, and its factors to within rounding") {
    Random random(2);
    for (const mpi::Grid& grid : all_grids()) {
      // The second is wide enough for its updates to be cut into slices.
      for (const Index cols : {Index{150}, 1100 * Index{grid.cols()}}) {
        System<double> alone(random, cols == 150 ? 150 : 40, cols, 1);
        SpreadSystem<double> spread(random, grid, alone, 17);
        spread.getrf();
        in_device_memory(alone.buffer, [&](void* base) {
          lu::getrf(context_with<double>(), alone.at(base, alone.a), alone.pivots_at(base));
        });
        CHECK(spread.rows == alone.pivots());
        const auto is_close = [](double x, double y) { return std::abs(x - y) < 1e-11; };
        CHECK(std::equal(alone.buffer.begin() + alone.a.offset, alone.buffer.end(),
                         spread.system.buffer.begin() + alone.a.offset, is_close));
      }
    }
  }

  TEST_CASE_TEMPLATE("systems are solved, transposed too, for any layout of B", T, double,
                     std::complex<float>) {
    Random random(3);
    for (const mpi::Grid& grid : all_grids()) {
      for (const char* trans : {"N", "T", "C", "gesv"}) {
        const Index n = between(random, 1, 30);
        const System<T> before(random, n, n,
                               between(random, 0, 3) == 0 ? 300 : between(random, 0, 5));
        SpreadSystem<T> spread(random, grid, before, between(random, 2, 12),
                               between(random, 0, 1) == 1);
        const bool at_once = trans[0] == 'g';
        at_once ? spread.gesv() : spread.getrf();
        if (!at_once) spread.getrs(trans);
        INFO("grid ", grid.rows(), " x ", grid.cols(), ", ", std::string(trans));
        CHECK(fault_of_solution(before.exact(before.a).under(at_once ? 'N' : trans[0]),
                                spread.system.exact(before.b), before.exact(before.b),
                                static_cast<double>(n) + 3) == "");
      }
    }
  }

  TEST_CASE("all ranks learn of the first bad pivot, and B stays as it was") {
    Random random(4);
    for (const mpi::Grid& grid : all_grids()) {
      for (const double value : {0.0, not_a_number<double>()}) {
        System<double> before(random, 20, 20, 2);
        for (Index i = 0; i < 20; ++i) before(before.a, i, 10) = before(before.a, i, 17) = value;
        SpreadSystem<double> spread(random, grid, before, 3);
        const Has cause{value == 0 ? "is zero in column 11" : "not finite in column 11"};
        CHECK(error_of<SingularMatrix>([&] { spread.gesv(); }) == cause);
        CHECK(error_of<SingularMatrix>([&] { spread.getrs("N"); }) == cause);
        CHECK(spread.system.has_changed_only(before, {before.a}));
      }
    }
  }

  TEST_CASE("a failure at any point on one rank is an error on all, and the next call works") {
    Random random(5);
    const System<double> before(random, 14, 14, 2);
    for (const mpi::Grid& grid : all_grids()) {
      const LeafProxy<double> passes;
      const ProductProxy<double> products(*context_with<double>().backend->engine, passes.saboteur);
      auto context = context_with<double>(&passes, {}, &products);
      int victim = 0;
      for (std::string error; error != "(no error)"; victim += 1 + victim / 3) {
        Random same(6);
        SpreadSystem<double> spread(same, grid, before, 2, victim % 2 == 1);
        spread.context.local = [&] { return context; };
        passes.saboteur.aim_at(own_rank() == rank_count() - 1 ? victim : -1);
        error = error_of([&] { spread.gesv(); });
        CHECK((error == "(no error)"
                   ? fault_of_solution(before.exact(before.a), spread.system.exact(before.b),
                                       before.exact(before.b), 17)
                         .empty()
                   : error == Has{"sabotaged"} &&
                         error == Has{"(on rank " + std::to_string(rank_count() - 1)}));
      }
      CHECK(victim > 5);
    }
  }
}

}  // namespace
}  // namespace lockstep::test
