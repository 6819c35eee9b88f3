// Cholesky's method below its Views.

#include <doctest/doctest.h>

#include "core/heap.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/operands.hpp"

namespace lockstep::test {
namespace {

namespace cholesky = detail::cholesky;

template <class T>
struct DefiniteSystem : Operands<T> {
  DefiniteSystem(Random& source, Index n, Index sides)
      : Operands<T>(source), uplo(any_of(source, "LU")) {
    this->a = this->add(n, n);
    this->b = this->add(n, sides);
    whole = this->make_definite(is_lower());
  }

  [[nodiscard]] bool is_lower() const { return uplo == "L"; }

  std::string uplo;
  Exact whole{};
};

template <class T>
void check_solution(const DefiniteSystem<T>& before, const Operands<T>& after) {
  CHECK(fault_of_solution(before.whole, after.exact(before.b), before.exact(before.b), 30) == "");
  Operands<T> without_b = after;
  without_b.assign(before.b, before.exact(before.b));
  CHECK(without_b.has_changed_only_triangle(before, before.a, before.is_lower()));
}

TEST_SUITE("cholesky") {
  TEST_CASE_TEMPLATE("the factor keeps its bound, and solves", T, LOCKSTEP_TEST_SCALARS) {
    Random random(1);
    for (int turn = 0; turn < 18; ++turn) {
      const DefiniteSystem<T> before(random, any_extent(random, 100), any_extent(random, 20));
      INFO(before.a.rows, " ", before.uplo, " turn ", turn);
      const Operands<T> after = before.after([&](const auto& at) {
        const auto context = solver_contexts<T>()[turn % 3];
        cholesky::potrf(context, before.uplo.c_str(), at(before.a));
        cholesky::potrs(context, before.uplo.c_str(), at(before.a).read_only(), at(before.b));
      });
      CHECK(fault_of_cholesky(before.whole, after.exact(before.a), before.is_lower()) == "");
      check_solution(before, after);
    }
  }

  TEST_CASE_TEMPLATE("large systems, on many threads and by residues", T, double,
                     std::complex<float>) {
    Random random(2);
    const Index large = on_gpu() ? 2700 : 450;
    for (const auto& [n, options] :
         {std::pair(large, GemmOptions{.threads = 5}),
          std::pair(large / 4, GemmOptions{.algorithm = Algorithm::residues, .threads = 2})}) {
      const DefiniteSystem<T> before(random, n, 2);
      const auto context = context_with<detail::EngineScalarOf<T>>(nullptr, options);
      const auto solve = [&](const auto& at) {
        cholesky::posv(context, before.uplo.c_str(), at(before.a), at(before.b));
      };
      const Operands<T> after = before.after(solve);
      check_solution(before, after);
      CHECK(same_bits(before.after(solve).buffer, after.buffer));
    }
  }

  TEST_CASE("the first pivot that is not positive and finite is reported, and B stays as it was") {
    Random random(3);
    for (const auto& context : solver_contexts<double>()) {
      for (const double value : {0.0, -1.0, not_a_number<double>(), HUGE_VAL}) {
        DefiniteSystem<double> before(random, 150, 2);
        const Index column = between(random, 0, 140);
        before(before.a, column, column) = value;
        before(before.a, 145, 145) = not_a_number<double>();
        const Operands<double> after = before.after([&](const auto& at) {
          try {
            cholesky::posv(context, before.uplo.c_str(), at(before.a), at(before.b));
            FAIL_CHECK("it has not thrown");
          } catch (const NotPositiveDefinite& failure) {
            CHECK(failure.column() == column + 1);
            CHECK(failure.what() ==
                  Has{(std::isfinite(value) ? "not positive in column " : "not finite in column ") +
                      std::to_string(column + 1)});
          }
        });
        CHECK(after.has_changed_only_triangle(before, before.a, before.is_lower()));
        const Placement minor{before.a.offset, column, column, before.a.strides};
        CHECK(fault_of_cholesky(before.exact(minor).mirrored(before.is_lower(), 'C'),
                                after.exact(minor), before.is_lower()) == "");
      }
    }
  }

  TEST_CASE("a failure in any tile or panel ends the call") {
    Random random(4);
    const DefiniteSystem<double> before(random, 70, 1);
    const LeafProxy<double> leaves;
    for (int victim = 0; victim < 20; victim += 3) {
      leaves.saboteur.aim_at(victim);
      static_cast<void>(before.after([&](const auto& at) {
        CHECK(error_of([&] {
                cholesky::potrf(context_with<double>(&leaves, {.threads = 3}), before.uplo.c_str(),
                                at(before.a));
              }) == Has{"sabotaged"});
      }));
    }
  }

  TEST_CASE("a host matrix goes to the card as a triangle") {
    if (!on_gpu()) return;
    Random random(5);
    for (int turn = 0; turn < 6; ++turn) {
      const DefiniteSystem<double> before(random, between(random, 1, 1500), 1);
      Operands<double> after = before;
      const auto context = detail::tuned_context<double>(
          {.kind = Queue::Kind::host, .threads = 4}, detail::heap, {.offload = {Offload::always}});
      cholesky::posv(context, before.uplo.c_str(), after.at(after.buffer.data(), before.a),
                     after.at(after.buffer.data(), before.b));
      check_solution(before, after);
    }
  }
}

}  // namespace
}  // namespace lockstep::test
