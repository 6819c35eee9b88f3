// Wrong arguments, and launches and allocations that fail.

#include <doctest/doctest.h>

#include "support/errors.hpp"
#include "support/proxies.hpp"
#include "support/systems.hpp"

namespace lockstep::test {
namespace {

/// The device's allocator, which counts what is alive.
struct WatchedAllocator {
  mutable Saboteur saboteur;
  mutable std::vector<std::weak_ptr<void>> given;
  detail::Allocator real = device().processor().allocator();

  [[nodiscard]] detail::Allocator allocator() const {
    return {real.memory_space, this, [](const void* instance, std::size_t bytes) {
              const auto& self = *static_cast<const WatchedAllocator*>(instance);
              if (self.saboteur.has_struck()) throw std::bad_alloc();  // also when it tries again
              self.saboteur("allocation");
              const auto memory = self.real.allocate(self.real.instance, bytes);
              self.given.push_back(memory);
              return memory;
            }};
  }
};

TEST_SUITE("lu_failures") {
  TEST_CASE("a wrong argument is named, and nothing is written") {
    Random random(1);
    System<double> system(random, 4, 4, 2);
    const System<double> before = system;
    in_device_memory(system.buffer, [&](void* base) {
      const auto context = context_with<double>();
      const auto a = system.at(base, system.a);
      const auto b = system.at(base, system.b);
      const auto pivots = system.pivots_at(base);
      const auto trsm = [&](detail::TriangularLetters letters, const auto& triangle,
                            const auto& sides) {
        return error_of(
            [&] { detail::run_trsm(context, letters, 2.0, triangle.read_only(), sides); });
      };
      CHECK(trsm({"X", "L", "N", "N"}, a, b) ==
            R"(lockstep::trsm: side is "X"; it must be "L" or "R")");
      CHECK(trsm({"L", "", "N", "N"}, a, b) == Has{R"(uplo is ""; it must be "L" or "U")"});
      CHECK(trsm({"L", "L", nullptr, "N"}, a, b) == Has{"trans is null"});
      CHECK(trsm({"L", "L", "N", "T"}, a, b) == Has{R"(it must be "U" or "N")"});
      CHECK(trsm({"R", "L", "N", "N"}, a, b) == Has{"B is 4 x 2; it must have 4 columns"});
      CHECK(trsm({"L", "L", "N", "N"}, b, a) == Has{"A is 4 x 2; it must be square"});
      CHECK(trsm({"L", "L", "N", "N"}, a, a.columns(3, 1)) == Has{"B shares elements with A"});

      CHECK(error_of([&] { lu::getrf(context, a, pivots.block(0, 0, 3, 1)); }) ==
            Has{"pivots has 3 entries; it must have at least 4"});
      CHECK(error_of([&] { lu::getrf(context, a, {pivots.data, 4, 1, {2, 0}}); }) ==
            Has{"it must be contiguous"});
      CHECK(error_of([&] { lu::getrf(context, {a.data, 4, 4, {1, 1}}, pivots); }) ==
            Has{"coincide"});
      CHECK(error_of([&] { lu::getrf(context, {a.data, Index{1} << 31, 1, {1, 0}}, pivots); }) ==
            Has{"it may have at most 2147482623"});
      CHECK(error_of([&] { lu::gesv(context, a, pivots, b.transposed()); }) ==
            Has{"B is 2 x 4; it must have 4 rows"});
      CHECK(error_of([&] { lu::gesv(context, a, pivots, a.columns(0, 1)); }) ==
            Has{"shares elements"});
      CHECK(error_of([&] {
              lu::gesv(context_with<double>(nullptr, {.threads = -1}), a, pivots, b);
            }) == Has{"lockstep::gesv: threads is -1"});
      CHECK(error_of([&] { lu::getrs(context, "N", a.read_only(), pivots.read_only(), b); }) ==
            Has{"pivots(0) is 0; it must be from 1 to 4"});
    });
    CHECK(same_bits(system.buffer, before.buffer));
  }

  TEST_CASE("a failed launch gives an error, and the next call works") {
    Random random(2);
    const System<double> before(random, 61, 61, 2);
    const LeafProxy<double> engine;
    const ProductProxy<double> products(*context_with<double>().backend->engine, engine.saboteur);
    const auto context = context_with<double>(&engine, {.threads = 3}, &products);
    const auto solve = [&](System<double>& system) {
      std::string error;
      in_device_memory(system.buffer, [&](void* base) {
        error = error_of([&] {
          lu::gesv(context, system.at(base, system.a), system.pivots_at(base),
                   system.at(base, system.b));
        });
      });
      return error;
    };
    System<double> undisturbed = before;
    REQUIRE(solve(undisturbed) == "(no error)");

    int victim = 0;
    for (;; ++victim) {
      System<double> system = before;
      engine.saboteur.aim_at(victim);
      const std::string error = solve(system);
      if (!engine.saboteur.has_struck()) break;
      CHECK(error == Has{"sabotaged"});
      system = before;
      CHECK(solve(system) == "(no error)");
      CHECK(same_bits(system.buffer, undisturbed.buffer));
    }
    CHECK(victim > 50);
  }

  TEST_CASE("a failed allocation gives an error and leaks nothing, and the next call works") {
    Random random(3);
    System<double> before(random, 30, 30, 1);  // which falls back, and so allocates again
    for (Index j = 0; j < 30; ++j) before(before.a, 1, j) = before(before.a, 0, j);
    before(before.a, 1, 0) += 1e-12;
    const WatchedAllocator watched;
    int failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed ? 1 : 0) {
      watched.saboteur.aim_at(failures);
      System<double> system = before;
      in_device_memory(system.buffer, [&](void* base) {
        Workspace own[2];
        lu::MixedContexts<double> context{
            context_with<double>(nullptr, {.threads = 1, .workspace = &own[0]}),
            context_with<float>(nullptr, {.threads = 1}), context_with<double>()};
        context.full.allocator = watched.allocator();
        context.full.scratch_workspace = &own[1];
        const std::string error = error_of([&] {
          lu::gesv_mixed(context, system.at(base, system.a).read_only(),
                         system.at(base, system.b).read_only(), system.at(base, system.x));
        });
        has_failed = watched.saboteur.has_struck();
        CHECK(error == Has{has_failed ? "cannot allocate" : "(no error)"});
      });
      CHECK(std::ranges::all_of(watched.given, &std::weak_ptr<void>::expired));
      CHECK(system.has_changed_only(before, {system.x}));
      if (!has_failed)
        CHECK(fault_of_solution(system.exact(system.a), system.exact(system.x),
                                system.exact(system.b), 20) == "");
    }
    CHECK(failures >= 2);
  }
}

}  // namespace
}  // namespace lockstep::test
