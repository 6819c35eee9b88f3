// trsm and LU below their Views, on the tuned engine, with narrow panels, and by plain passes.

#include <doctest/doctest.h>

#include <future>

#include "core/heap.hpp"
#include "dense/factor/look_ahead.hpp"
#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/systems.hpp"

namespace lockstep::test {
namespace {

/// Returns the column that is reported, or 0.
template <class T>
Index factor_in(System<T>& system, const ContextOf<T>& context) {
  Index column = 0;
  in_device_memory(system.buffer, [&](void* base) {
    try {
      lu::getrf(context, system.at(base, system.a), system.pivots_at(base));
    } catch (const SingularMatrix& singular) {
      column = singular.column();
      CHECK(singular.what() == Has{"in column " + std::to_string(column)});
    }
  });
  return column;
}

template <class T>
void check_factors(const System<T>& before, const ContextOf<T>& context,
                   Index singular_column = 0) {
  INFO(before.a.rows, " x ", before.a.cols, ", strides ", before.a.strides.row, " ",
       before.a.strides.col);
  System<T> after = before;
  CHECK(factor_in(after, context) == singular_column);
  CHECK(fault_of_factors(before.exact(before.a), after.exact(after.a), after.pivots()) == "");
  CHECK(after.has_changed_only(before, {after.a, after.for_pivots}));
}

template <class T>
void check_solution(const System<T>& before, const ContextOf<T>& context, char op) {
  INFO(before.b.rows, " x ", before.b.cols, " ", op);
  System<T> after = before;
  in_device_memory(after.buffer, [&](void* base) {
    const auto a = after.at(base, after.a);
    const auto pivots = after.pivots_at(base);
    if (op == 'N') return lu::gesv(context, a, pivots, after.at(base, after.b));
    lu::getrf(context, a, pivots);
    lu::getrs(context, &op, a.read_only(), pivots.read_only(), after.at(base, after.b));
  });
  const double units = 4 + static_cast<double>(before.a.rows) / 8;
  CHECK(fault_of_solution(before.exact(before.a).under(op), after.exact(after.b),
                          before.exact(before.b), units) == "");
  CHECK(after.has_changed_only(before, {after.a, after.b, after.for_pivots}));
}

/// What trsm must not read is NaN.
template <class T>
void check_trsm(Random& random, Index order, Index sides, const std::string& letters,
                const ContextOf<T>& context) {
  INFO(letters, " ", order, " x ", sides);
  const bool from_left = letters[0] == 'L';
  const bool is_lower = letters[1] == 'L';
  const bool is_unit = letters[3] == 'U';
  System<T> before(random, order, order, sides, Layouts::any);
  before.set(before.a, [&](Index i, Index j) {
    if (i == j) return is_unit ? not_a_number<T>() : T(2) + random_scalar<T>(random);
    return is_lower == (i > j) ? random_scalar<T>(random) / T(std::sqrt(order)) : not_a_number<T>();
  });
  const T alpha = between(random, 0, 1) == 0 ? T(1) : random_scalar<T>(random);
  System<T> after = before;
  in_device_memory(after.buffer, [&](void* base) {
    const auto b = after.at(base, after.b);
    detail::run_trsm(context, {letters.data(), &letters[1], &letters[2], &letters[3]},
                     *reinterpret_cast<const detail::EngineScalarOf<T>*>(&alpha),
                     after.at(base, after.a).read_only(), from_left ? b : b.transposed());
  });
  const Exact triangle = before.exact(before.a)
                             .triangle(is_lower, is_unit)
                             .under(letters[2])
                             .under(from_left ? 'N' : 'T');
  CHECK(fault_of_substitution(triangle, after.exact(after.b), before.exact(before.b), alpha) == "");
  CHECK(after.has_changed_only(before, {after.b}));
}

TEST_SUITE("lu") {
  TEST_CASE("a matrix gets the factors and pivots that LAPACK gives it, ties to the first row") {
    Random random(1);
    System<double> system(random, 3, 3, 0);
    const double entries[3][3] = {{1, 2, 3}, {-4, 4, 8}, {4, 0, 2}};
    const double factors[3][3] = {{-4, 4, 8}, {-1, 4, 10}, {-0.25, 0.75, -2.5}};
    for (const auto& context : solver_contexts<double>()) {
      system.set(system.a, [&](Index i, Index j) { return entries[i][j]; });
      CHECK(factor_in(system, context) == 0);
      CHECK(system.pivots() == std::vector{2, 3, 3});
      for (Index e = 0; e < 9; ++e) CHECK(system(system.a, e / 3, e % 3) == factors[e / 3][e % 3]);
    }
  }

  TEST_CASE_TEMPLATE("factors keep their bound in any shape and layout", T, LOCKSTEP_TEST_SCALARS) {
    Random random(2);
    for (const auto& context : solver_contexts<T>()) {
      for (int turn = 0; turn < 16; ++turn) {
        const Index most = turn < 8 ? 9 : 130;
        check_factors(
            System<T>(random, between(random, 0, most), between(random, 0, most), 0, Layouts::any),
            context);
      }
      // Past one block of a GPU, and there also past all of them.
      check_factors(System<T>(random, 1100, 35, 0, Layouts::any), context);
      if (on_gpu()) check_factors(System<T>(random, 90000, 7, 0), context);
    }
  }

  TEST_CASE_TEMPLATE("systems are solved under each operation", T, LOCKSTEP_TEST_SCALARS) {
    Random random(3);
    for (const auto& context : solver_contexts<T>()) {
      for (int turn = 0; turn < 12; ++turn) {
        const Index n = between(random, 0, turn < 3 ? 4 : 150);
        check_solution(System<T>(random, n, n, between(random, 0, 7), Layouts::any), context,
                       "NTC"[turn % 3]);
      }
    }
    const Index large = on_gpu() ? 4400 : 450;  // past a span on a GPU, and a panel on a CPU
    for (const char op : {'N', 'C'}) {
      check_solution(System<T>(random, large, large, 1, op == 'N' ? Layouts::dense : Layouts::any),
                     context_with<detail::EngineScalarOf<T>>(nullptr, {.threads = 4}), op);
    }
  }

  TEST_CASE_TEMPLATE("trsm reads only its triangle, in all 24 forms", T, LOCKSTEP_TEST_SCALARS) {
    Random random(4);
    for (const auto& context : solver_contexts<T>()) {
      for (int form = 0; form < 24; ++form) {
        const std::string letters{"LR"[form % 2], "LU"[form / 2 % 2], "NTC"[form / 4 % 3],
                                  "UN"[form / 12]};
        check_trsm<T>(random, between(random, 1, 140), between(random, 1, between(random, 1, 12)),
                      letters, context);
        check_trsm<T>(random, between(random, 8, 75), 1, letters, context);
      }
      check_trsm<T>(random, 70, 250, "LUNN", context);  // which threads share
    }
  }

  TEST_CASE("the strips of an update cover each column once") {
    Random random(13);
    for (int turn = 0; turn < 50; ++turn) {
      const detail::Columns all{7, between(random, 8, 3000)};
      Index end = all.end;
      for (const detail::Columns& strip :
           strips_of(all, between(random, 1, 99), static_cast<int>(between(random, 1, 20)))) {
        CHECK((strip.end == end && strip.count() > 0));
        end = strip.begin;
      }
      CHECK(end == all.begin);
    }
  }

  TEST_CASE("with alpha = 0, trsm gives zeros whatever A and B hold") {
    Random random(5);
    System<double> system(random, 20, 20, 3);
    std::ranges::fill(system.buffer, not_a_number<double>());
    in_device_memory(system.buffer, [&](void* base) {
      detail::run_trsm(context_with<double>(), {"l", "u", "n", "n"}, 0.0,
                       system.at(base, system.a).read_only(), system.at(base, system.b));
    });
    CHECK(std::ranges::count(system.buffer, 0.0) == 60);
  }

  TEST_CASE_TEMPLATE("an 8 x 8 of NaN is reported, with pivots in range", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(6);
    for (const auto& context : solver_contexts<T>()) {
      System<T> system(random, 8, 8, 0);
      system.set(system.a, [](Index, Index) { return not_a_number<T>(); });
      CHECK(factor_in(system, context) == 1);
      CHECK(std::ranges::all_of(system.pivots(), [](int row) { return row >= 1 && row <= 8; }));

      for (const T poison : {not_a_number<T>(), T(std::numeric_limits<RealOf<T>>::infinity())}) {
        System<T> spotted(random, 70, 70, 0);
        const Index column = between(random, 0, 69);
        spotted(spotted.a, between(random, 0, 69), column) = poison;
        CHECK(factor_in(spotted, context) == column + 1);
      }
    }
  }

  TEST_CASE_TEMPLATE("[0 a; a 0] has finite factors for a tiny a", T, double,
                     std::complex<double>) {
    Random random(7);
    for (const auto& context : solver_contexts<T>()) {
      for (const double a : {1e-306, 1e-310}) {
        System<T> system(random, 2, 2, 1);
        system.set(system.a, [&](Index i, Index j) { return i == j ? 0 : a; });
        system.set(system.b, [&](Index, Index) { return a; });
        in_device_memory(system.buffer, [&](void* base) {
          lu::gesv(context, system.at(base, system.a), system.pivots_at(base),
                   system.at(base, system.b));
        });
        CHECK(system.pivots() == std::vector{2, 2});
        for (Index e = 0; e < 4; ++e)
          CHECK(system(system.a, e / 2, e % 2) == T(e % 3 == 0 ? a : 0));
        for (const Index i : {0, 1}) CHECK(std::abs(system(system.b, i, 0) - 1.0) <= 0x1p-52);
      }
    }
  }

  TEST_CASE("a complex pivot near overflow divides") {
    using T = std::complex<double>;
    Random random(11);
    for (const auto& context : solver_contexts<T>()) {
      System<T> system(random, 2, 1, 0);
      system.set(system.a, [](Index i, Index) { return i == 0 ? T(1e308, 1e308) : T(0, 1e308); });
      CHECK(factor_in(system, context) == 0);
      CHECK(system(system.a, 1, 0) == T(0.5, 0.5));
    }
  }

  TEST_CASE("a tall, column-major matrix needs no scratch of its height") {
    Random random(12);
    Workspace scratch;
    auto context = context_with<float>();
    context.scratch_workspace = &scratch;
    System<float> system(random, 1'000'000, 1, 0);
    CHECK(factor_in(system, context) == 0);
    CHECK(scratch.bytes() < 2'000'000);
  }

  TEST_CASE_TEMPLATE("a singular system is reported with its column", T, LOCKSTEP_TEST_SCALARS) {
    Random random(8);
    for (const auto& context : solver_contexts<T>()) {
      for (const Index column : {1, 37, 70}) {
        System<T> system(random, 70, 70, 2);
        for (Index i = 0; i < 70; ++i) {
          system(system.a, i, column - 1) = system(system.a, i, 69) = 0;
        }
        check_factors(system, context, column);

        const System<T> before = system;
        in_device_memory(system.buffer, [&](void* base) {
          const auto a = system.at(base, system.a);
          const auto b = system.at(base, system.b);
          const Has named{"singular: the pivot is zero in column " + std::to_string(column)};
          CHECK(error_of([&] { lu::gesv(context, a, system.pivots_at(base), b); }) == named);
          CHECK(error_of([&] {
                  lu::getrs(context, "N", a.read_only(), system.pivots_at(base).read_only(), b);
                }) == named);
        });
        CHECK(system.has_changed_only(before, {system.a, system.for_pivots}));
      }
    }
  }

  TEST_CASE("calls from several threads at once give the bits of one alone") {
    Random random(9);
    const System<double> before(random, on_gpu() ? 1300 : 260, on_gpu() ? 1300 : 260, 0);
    const auto factored = [&] {
      System<double> system = before;
      in_device_memory(system.buffer, [&](void* base) {
        lu::getrf(context_with<double>(nullptr, {.threads = 2}), system.at(base, system.a),
                  system.pivots_at(base));
      });
      return system.buffer;
    };
    const std::vector<double> alone = factored();
    std::vector<std::future<std::vector<double>>> calls(4);
    for (auto& call : calls) call = std::async(std::launch::async, factored);
    for (auto& call : calls) CHECK(same_bits(call.get(), alone));
  }

  TEST_CASE("a host matrix is factored on the card as a whole, or under a cap by its products") {
    if (!on_gpu()) return;
    Random random(10);
    const System<float> before(random, 4300, 4300, 1, Layouts::aligned);
    for (const std::size_t cap : {0, 40 << 20}) {
      System<float> after = before;
      void* const base = after.buffer.data();
      const auto context =
          detail::tuned_context<float>({.kind = Queue::Kind::host, .threads = 4}, detail::heap,
                                       {.offload = {Offload::always, cap}});
      lu::gesv(context, after.at(base, after.a), after.pivots_at(base), after.at(base, after.b));
      CHECK(fault_of_solution(before.exact(before.a), after.exact(after.b), before.exact(before.b),
                              500) == "");
    }
  }
}

}  // namespace
}  // namespace lockstep::test
