#include <doctest/doctest.h>

#include <string>

#include "support/programs.hpp"
#include "support/text.hpp"

namespace lockstep::test {
namespace {

/// A symmetric chain with 3 on its diagonal, and the b for which x is all ones.
void write_chain(const Folder& folder, int n) {
  std::string a = perf::formatted("%%MatrixMarket matrix coordinate real symmetric\n{0} {0} {1}\n",
                                  n, 2 * n - 1);
  std::string b = perf::formatted("%%MatrixMarket matrix array real general\n{} 1\n", n);
  for (int i = n; i >= 1; --i) {
    a += perf::formatted("{0} {0} 3\n", i) + (i > 1 ? perf::formatted("{} {} -1\n", i, i - 1) : "");
    b += i == 1 || i == n ? "2\n" : "1\n";
  }
  folder.write("a", a);
  folder.write("b", b);
}

Outcome solve_sparse(const Folder& folder, const std::string& words,
                     const std::string& setup = "") {
  return run(folder, "lockstep solve a b -o x.mtx --device cpu --method " + words, setup);
}

TEST_SUITE("solver_commands") {
  TEST_CASE("cg keeps a file sparse, plots its residual, and writes the same file everywhere") {
    const Folder folder;
    write_chain(folder, 60'001);  // dense, it would take 29 GB
    const Outcome outcome =
        run(folder,
            "lockstep solve a b -o x.mtx --method cg --plot r.svg --device " +
                std::string(device().info().kokkos_space.empty() ? "cpu" : device().info().kind()));
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Has{"x.mtx: 60001 x 1 double, by cg on the "});
    CHECK(folder.read("r.svg") == Has{"<polyline"});
    double worst = 0;
    for (const auto& row : rows_in(folder / "x.mtx")) {
      worst = std::max(worst, std::abs(row[0] - 1.0));
    }
    CHECK(worst < 1e-5);
    const std::string first = folder.read("x.mtx");
    for (const char* setup : {"OMP_NUM_THREADS=1 LOCKSTEP_MAX_ISA=baseline",
                              "OMP_NUM_THREADS=5 LOCKSTEP_MAX_ISA=avx2"}) {
      CHECK(solve_sparse(folder, "cg", setup).status == 0);
      CHECK((folder.read("x.mtx") == first));
    }
  }

  TEST_CASE("gmres takes complex, repeated and dense entries, and several columns") {
    const Folder folder;
    folder.write("b", "%%MatrixMarket matrix array real general\n2 2\n2\n4\n0\n0\n");
    for (const char* a : {"coordinate complex general\n2 2 3\n2 1 1 0\n1 2 0 2\n2 1 1 0\n",
                          "array complex general\n2 2\n0 0\n2 0\n0 2\n0 0\n"}) {
      folder.write("a", std::string("%%MatrixMarket matrix ") + a);
      CHECK(solve_sparse(folder, "gmres --preconditioner block-jacobi").out ==
            Has{"in the worst of 2 columns"});
      const Rows x = rows_in(folder / "x.mtx");
      CHECK(std::abs(x[0][0] - 2.0) + std::abs(x[1][0] + std::complex(0.0, 1.0)) +
                std::abs(x[0][1]) <
            1e-14);
      check_refusal(solve_sparse(folder, "gmres --preconditioner jacobi"), 2,
                    "a: the diagonal entry of row 0");
      check_refusal(solve_sparse(folder, "cg"), 1,
                    "not symmetric or Hermitian, so use --method gmres");
    }
  }

  TEST_CASE("an iterative solve says what went wrong") {
    const Folder folder;
    write_chain(folder, 50);
    check_refusal(solve_sparse(folder, "cg --max-iterations 2"), 1, "a larger --max-iterations");
    CHECK(rows_in(folder / "x.mtx").size() == 50);
    check_refusal(solve_sparse(folder, "cg --tolerance nan"), 2, "--tolerance is not a number");
    check_refusal(solve_sparse(folder, "cg --mixed"), 2, "--mixed needs --method direct");
    check_refusal(solve_sparse(folder, "direct --restart 5"), 2,
                  "--restart needs --method cg or gmres");
    check_refusal(solve_sparse(folder, "cg --plot b"), 2, "b");
    const auto with_a = [&](const std::string& a) {
      folder.write("a", "%%MatrixMarket matrix coordinate real " + a);
      return solve_sparse(folder, "cg");
    };
    check_refusal(with_a("symmetric\n50 50 2\n1 2 1\n2 1 1\n"), 2,
                  "the entry in row 1 and column 2 is listed too");
    check_refusal(with_a("general\n50 50 1\n3 2 inf\n"), 2, "row 3 and column 2 is not a finite");
    check_refusal(with_a("general\n50 49 0\n"), 2, "needs a square A");
    check_refusal(with_a("general\n50 50 9000000000\n"), 2,
                  "fewer than 2147483647 rows and entries");
    check_refusal(with_a("general\n50 50 1\n1 1 -1\n"), 1, "not positive definite");
  }
}

}  // namespace
}  // namespace lockstep::test
