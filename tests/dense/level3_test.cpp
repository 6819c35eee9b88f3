// Level 3 beyond gemm and trsm, below its Views. What a routine must not read holds NaN.

#include <doctest/doctest.h>

#include <lockstep/dense/detail/contract/tile_order.hpp>

#include "support/contexts.hpp"
#include "support/errors.hpp"
#include "support/operands.hpp"
#include "support/residues.hpp"

namespace lockstep::test {
namespace {

using detail::Structure;

template <class T>
auto as_engine_scalar(T x) {
  return detail::bit_cast<detail::EngineScalarOf<T>>(x);
}

/// With a second operand it is syr2k or her2k.
template <class T>
void check_update(Random& random, const ContextOf<T>& context, Index n, Index k, bool has_b) {
  const bool is_hermitian = between(random, 0, 1) == 1;
  const char mirror = is_hermitian ? 'C' : 'T';
  const std::string uplo = any_of(random, "LU");
  const std::string trans = any_of(random, {'N', mirror});
  const auto weight = [&](bool is_real) {
    return is_real ? T(std::real(random_scalar<T>(random))) : random_scalar<T>(random);
  };
  const T alpha = weight(is_hermitian && !has_b);
  const T beta = between(random, 0, 2) == 0 ? T(0) : weight(is_hermitian);
  INFO(n, " x ", k, " ", uplo, trans, " hermitian ", is_hermitian);

  Operands<T> before(random);
  const Placement a = trans == "N" ? before.add(n, k) : before.add(k, n);
  const Placement b = has_b ? before.add(a.rows, a.cols) : a;
  const Placement c = before.add(n, n);
  const Exact left = before.exact(a).under(trans[0]);
  const Exact right = before.exact(b).under(trans[0]);
  Exact wanted =
      before.exact(c).mirrored(uplo == "L", mirror) * beta + left * right.under(mirror) * alpha;
  if (has_b) {
    wanted = wanted + right * left.under(mirror) * (is_hermitian ? std::conj(alpha) : alpha);
  }
  if (beta == T(0)) before.set(c, [](Index, Index) { return not_a_number<T>(); });
  before.spoil_other_triangle(c, uplo == "L");

  const Structure structure = is_hermitian ? Structure::hermitian : Structure::symmetric;
  const Operands<T> after = before.after([&](const auto& at) {
    const auto [own_alpha, own_beta] = std::pair(as_engine_scalar(alpha), as_engine_scalar(beta));
    if (has_b) {
      run_syr2k(context, structure, uplo.c_str(), trans.c_str(), own_alpha, at(a).read_only(),
                at(b).read_only(), own_beta, at(c));
    } else {
      run_syrk(context, structure, uplo.c_str(), trans.c_str(), own_alpha, at(a).read_only(),
               own_beta, at(c));
    }
  });
  const Exact found = after.exact(c).triangle(uplo == "L", false);
  CHECK(units_between(found, wanted.triangle(uplo == "L", false)) <= 2 * k + 4);
  CHECK(after.has_changed_only_triangle(before, c, uplo == "L"));
  for (Index i = 0; is_hermitian && i < n; ++i) REQUIRE(found(i, i).imag() == 0);
}

TEST_SUITE("level3") {
  TEST_CASE_TEMPLATE("rank-k and rank-2k updates touch only their triangle", T,
                     LOCKSTEP_TEST_SCALARS) {
    Random random(1);
    for (int turn = 0; turn < 24; ++turn) {
      check_update<T>(random, solver_contexts<T>()[turn % 3], any_extent(random, 90),
                      any_extent(random, 20), turn % 2 == 1);
    }
  }

  TEST_CASE("an update with a long inner dimension is split") {
    Random random(2);
    for (const Index n : {3, 7, 26}) {
      check_update<double>(random, solver_contexts<double>()[1], n, 2100, false);
    }
  }

  TEST_CASE_TEMPLATE("updates by residues, in one block and in many", T, LOCKSTEP_TEST_SCALARS) {
    if (!has_residues()) return;
    Random random(3);
    for (int turn = 0; turn < 6; ++turn) {
      const std::size_t few_bytes = (on_gpu() ? 4 << 20 : 10 << 10) * sizeof(T) / sizeof(RealOf<T>);
      const GemmOptions options{.algorithm = Algorithm::residues,
                                .residue_workspace = turn < 4 ? 0 : few_bytes};
      check_update<T>(random, context_with<detail::EngineScalarOf<T>>(nullptr, options),
                      between(random, 9, 30) * (on_gpu() ? 24 : 1), between(random, 9, 20),
                      turn == 3);
    }
  }

  TEST_CASE_TEMPLATE("symm and hemm read only their triangle", T, LOCKSTEP_TEST_SCALARS) {
    Random random(4);
    for (int turn = 0; turn < 16; ++turn) {
      const char mirror = turn % 2 == 0 ? 'C' : 'T';
      const std::string side = any_of(random, "LR");
      const std::string uplo = any_of(random, "LU");
      const Index n = turn < 2 ? (on_gpu() ? 1100 : 140) : any_extent(random, 100);
      const Index others = turn < 2 ? 2 : any_extent(random, 12);
      Operands<T> before(random);
      const Placement a = before.add(n, n);
      const Placement b = side == "L" ? before.add(n, others) : before.add(others, n);
      const Placement c = before.add(b.rows, b.cols);
      const T alpha = random_scalar<T>(random);
      const T beta = random_scalar<T>(random);
      const Exact whole = before.exact(a).mirrored(uplo == "L", mirror);
      const Exact product = side == "L" ? whole * before.exact(b) : before.exact(b) * whole;
      before.spoil_other_triangle(a, uplo == "L");
      const Operands<T> after = before.after([&](const auto& at) {
        run_symm(solver_contexts<T>()[turn % 3],
                 mirror == 'C' ? Structure::hermitian : Structure::symmetric, side.c_str(),
                 uplo.c_str(), as_engine_scalar(alpha), at(a).read_only(), at(b).read_only(),
                 as_engine_scalar(beta), at(c));
      });
      INFO(n, " ", others, " ", side, uplo);
      CHECK(units_between(after.exact(c), product * alpha + before.exact(c) * beta) <= n + 4);
      CHECK(after.has_changed_only(before, {c}));
    }
  }

  TEST_CASE_TEMPLATE("trmm reads only its triangle, in all 24 forms", T, LOCKSTEP_TEST_SCALARS) {
    Random random(5);
    for (int form = 0; form < 24; ++form) {
      const std::string letters{"LR"[form % 2], "LU"[form / 2 % 2], "NTC"[form / 8],
                                "UN"[form / 4 % 2]};
      const Index n = on_gpu() && form % 5 == 0 ? 600 : any_extent(random, 110);
      Operands<T> before(random);
      const Placement a = before.add(n, n);
      const Placement b = letters[0] == 'L' ? before.add(n, any_extent(random, 7))
                                            : before.add(any_extent(random, 7), n);
      const T alpha = random_scalar<T>(random);
      const Exact triangle =
          before.exact(a).triangle(letters[1] == 'L', letters[3] == 'U').under(letters[2]);
      const Exact product =
          letters[0] == 'L' ? triangle * before.exact(b) : before.exact(b) * triangle;
      before.spoil_other_triangle(a, letters[1] == 'L');
      for (Index i = 0; letters[3] == 'U' && i < n; ++i) before(a, i, i) = not_a_number<T>();
      const Operands<T> after = before.after([&](const auto& at) {
        run_trmm(solver_contexts<T>()[form % 3],
                 {letters.data(), &letters[1], &letters[2], &letters[3]}, as_engine_scalar(alpha),
                 at(a).read_only(), at(b));
      });
      INFO(n, " ", letters);
      CHECK(units_between(after.exact(b), product * alpha) <= n + 4);
      CHECK(after.has_changed_only(before, {b}));
    }
  }

  TEST_CASE_TEMPLATE("every route keeps to a triangle, also of a matrix that is not square", T,
                     float, double) {
    Random random(8);
    for (int turn = 0; turn < 4; ++turn) {
      const Index least = on_gpu() ? 1400 : 40;
      const Index k = turn < 2 || on_gpu() ? 130 : 2100;
      Operands<T> before(random);
      const Placement c = before.add(between(random, least, 2 * least),
                                     between(random, least, 2 * least), Layouts::dense);
      const Placement a = before.add(c.rows, k, Layouts::aligned);
      const Placement b = before.add(k, c.cols, Layouts::aligned);
      before.set(a, [](Index i, Index l) { return l % 2 == 0 ? i % 13 : 1; });
      before.set(b, [](Index l, Index j) { return l % 2 == 0 ? 1 : j % 11; });
      before.set(c, [](Index, Index) { return 3; });
      const auto part = detail::Diagonals::triangle(turn % 2 == 0);
      Operands<T> wanted = before;
      wanted.set(c, [&](Index i, Index j) {
        return 3 + (part.holds(i, j) ? k / 2 * (i % 13 + j % 11) : 0);
      });

      const auto context = context_with<T>(nullptr, {.threads = 3});
      const auto product_at = [&](const auto& at) {
        return detail::Product<T>{{c.rows, c.cols, k},
                                  detail::Sum<T>::of(at(a).data, a.strides),
                                  detail::Sum<T>::of(at(b).data, b.strides),
                                  detail::Targets<T>::of(at(c).data, c.strides, 1, 1).within(part)};
      };
      const auto on_host = [&](const Placement& matrix) {
        return before.at(before.buffer.data(), matrix);
      };
      context.backend->engine->list_routes(
          context.queue, product_at(on_host), [&](const detail::Route& route) {
            INFO("path ", route.path, ", ", route.splits, " parts, turn ", turn);
            CHECK(same_bits(before
                                .after([&](const auto& at) {
                                  run_plan(context, product_at(at), {.route = route});
                                })
                                .buffer,
                            wanted.buffer));
          });
    }
  }

  TEST_CASE("a large triangle is cut into rectangles for Strassen") {
    constexpr Index n = 2100;
    Random random(6);
    Operands<float> before(random);
    const Placement a = before.add(n, 2);
    const Placement c = before.add(n, n, Layouts::dense);
    before.set(a, [](Index i, Index l) { return i % 7 + l; });
    Operands<float> after = before.after([&](const auto& at) {
      run_syrk(context_with<float>(nullptr, strassen(1)), Structure::symmetric, "L", "N", 1.F,
               at(a).read_only(), 0.F, at(c));
    });
    for (Index j = 0; j < n; ++j) {
      for (Index i = j; i < n; ++i) {
        before(c, i, j) = before(a, i, 0) * before(a, j, 0) + before(a, i, 1) * before(a, j, 1);
      }
    }
    CHECK(same_bits(after.buffer, before.buffer));
  }

  TEST_CASE("the tiles of a triangle are numbered once each, whatever its diagonal") {
    Random random(7);
    for (int turn = 0; turn < 300; ++turn) {
      const Index m = between(random, 1, 100);
      const Index n = between(random, 1, 100);
      const auto part = detail::Diagonals::triangle(turn % 2 == 0)
                            .from(between(random, 0, 60), between(random, 0, 60));
      if (!part.meets(m, n)) continue;
      std::vector<int> visits(m * n);
      for (Index tile = 0; tile < detail::tile_count(4, 2, m, n, part); ++tile) {
        const auto [row, col] = detail::tile_corner<4, 2>(tile, m, n, part);
        REQUIRE(part.from(row, col / 4 * 4).meets(4, 4));
        for (Index e = 0; e < 8; ++e) {
          if (row + e % 4 < m && col + e / 4 < n) ++visits[row + e % 4 + (col + e / 4) * m];
        }
      }
      Index wrong = 0;
      for (Index e = 0; e < m * n; ++e) {
        wrong += visits[e] > 1 || (visits[e] == 0 && part.holds(e % m, e / m)) ? 1 : 0;
      }
      CHECK(wrong == 0);
    }
  }
}

}  // namespace
}  // namespace lockstep::test
