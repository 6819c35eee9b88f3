// lockstep solve and lockstep hpl, and the workloads of solvers and of host matrices.

#include <doctest/doctest.h>

#include "solvers/probes.hpp"
#include "solvers/residual.hpp"
#include "support/programs.hpp"

namespace lockstep::test {
namespace {

std::string array_file(const std::string& rest) {
  return "%%MatrixMarket matrix array real general\n" + rest + "\n";
}

const std::string hpl_dat =
    "HPLinpack benchmark input file\r\n\r\n"
    "HPL.out      output file name (if any)\r\n"
    "6            device out (6=stdout,7=stderr,file)\r\n"
    "2            # of problems sizes (N)\r\n"
    "29 300 35    Ns\r\n"
    "2            # of NBs\r\n"
    "1 2 3 4      NBs\r\n"
    "0            PMAP process mapping (0=Row-,1=Column-major)\r\n"
    "1            # of process grids (P x Q)\r\n"
    "2 1 4        Ps\r\n"
    "2 4 1        Qs\r\n"
    "16.0         threshold\r\n"
    "3            # of panel fact\r\n";

std::string replaced(std::string text, const std::string& part, const std::string& by) {
  return text.replace(text.find(part), part.size(), by);
}

TEST_SUITE("solver_commands") {
  TEST_CASE("the small solvers' workloads pass their checks, and so do their peers") {
    const Outcome outcome =
        run(Folder(),
            "lockstep compare batched-lu batched-lu-solve batched-cholesky batched-cholesky-solve "
            "batched-least-squares batched-eigen batched-tridiagonal in-kernel --size 1000 "
            "--input left-8,columns-8,gemm-3,gesv-static,cholesky-8" +
                on_device());
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Has{"batched-eigen on "});
  }

  TEST_CASE(
      "the integrator's workload passes its checks, and its page shows work against precision") {
    const Folder folder;
    const Outcome outcome = run(folder,
                                "lockstep compare ode-robertson --size 100 --input "
                                "physical,tolerance-1e-4 --html page.html" +
                                    on_device());
    CHECK(outcome.status == 0);
    CHECK(folder.read("page.html") == Has{"achieved error"});
  }

  TEST_CASE("a residual has HPL's scale, and keeps a NaN") {
    perf::HostMatrix a({}, 2, 2);
    perf::HostMatrix x({}, 2, 1);
    perf::HostMatrix b({}, 2, 1);
    a.set(0, 0, 1);
    a.set(0, 1, -2);
    a.set(1, 1, 1);
    x.set(1, 0, 2);
    b.set(0, 0, -2);
    b.set(1, 0, 2);
    const perf::Residual residual = perf::residual_of(a, x, b);
    CHECK(residual.norm == 2);
    CHECK(residual.relative == 0.25);
    CHECK(residual.scaled == 0x1p50);
    x.set(0, 0, std::nan(""));
    CHECK(std::isnan(perf::residual_of(a, x, b).scaled));
  }

  TEST_CASE("solve writes X and prints the residual, and says when the precision is mixed") {
    const Folder folder;
    folder.write("a.mtx", array_file("2 2\n0\n4\n2\n1"));
    folder.write(
        "b.mtx",
        "%%MatrixMarket matrix coordinate complex general\n2 2 3\n1 1 4 0\n2 1 6 0\n2 2 0 8\n");
    for (const std::string how : {"-o x.mtx", "-o x.npy --mixed"}) {
      const Outcome outcome = run(folder, "lockstep solve a.mtx b.mtx " + how + on_device());
      CHECK(outcome.status == 0);
      CHECK(outcome.err == "");
      CHECK(outcome.out == Has{"residual: ||Ax-b|| = 0,"});
      CHECK((outcome.out == Has{"mixed precision"}) == how.ends_with("mixed"));
      CHECK(rows_in(folder / how.substr(3, 5)) == Rows{{1, {0, 2}}, {2, 0}});
    }
  }

  TEST_CASE("a failed solve says why, and leaves the output as it was") {
    const Folder folder;
    folder.write("x.mtx", "precious");
    folder.write("ones.mtx", array_file("2 2\n1\n1\n1\n1"));
    folder.write("nan.mtx", array_file("2 1\n1\nnan"));
    folder.write("row.mtx", array_file("1 2\n1\n2"));
    folder.write("vast.mtx",
                 "%%MatrixMarket matrix coordinate real general\n40000000 40000000 0\n");
    const auto solve = [&](const std::string& rest) {
      return run(folder, "lockstep solve -o x.mtx " + rest + on_device());
    };
    check_refusal(solve("ones.mtx ones.mtx"), 2,
                  "ones.mtx: A is singular: the pivot is zero in column 2");
    check_refusal(solve("ones.mtx ones.mtx --mixed"), 2, "in column 2");
    check_refusal(solve("ones.mtx nan.mtx"), 2, "nan.mtx: the entry in row 2 and column 1 is not");
    check_refusal(solve("row.mtx row.mtx --mixed"), 2, "--mixed needs a square A");
    check_refusal(solve("ones.mtx row.mtx"), 2, "B must have 2 rows");
    check_refusal(solve("vast.mtx vast.mtx"), 2, "of host memory");
    CHECK(folder.read("x.mtx") == "precious");
  }

  TEST_CASE("solve takes a rectangular system as least squares") {
    const Folder folder;
    const auto solve = [&](const std::string& a, const std::string& b) {
      folder.write("a.mtx", array_file(a));
      folder.write("b.mtx", array_file(b));
      return run(folder, "lockstep solve a.mtx b.mtx -o x.mtx" + on_device());
    };
    const auto is_near = [&](double first, double second) {
      const Rows x = rows_in(folder / "x.mtx");
      return x.size() == 2 && std::abs(x[0][0] - first) + std::abs(x[1][0] - second) < 1e-14;
    };
    const Outcome line = solve("3 2\n1\n1\n1\n0\n1\n2", "3 1\n0\n3\n3");
    CHECK(line.out == Has{"x.mtx: 2 x 1 double, least squares by QR"});
    CHECK(line.out == Has{"||Ax-b|| = 1.22,"});
    CHECK((line.status == 0 && line.err.empty() && is_near(0.5, 1.5)));

    const Outcome shortest = solve("1 2\n3\n4", "1 1\n25");
    CHECK(shortest.out == Has{"the shortest solution"});
    CHECK((shortest.status == 0 && shortest.err.empty() && is_near(3, 4)));

    check_refusal(solve("3 2\n1\n1\n1\n0\n0\n0", "3 1\n0\n3\n3"), 2, "does not have full rank");
    CHECK(solve("3 2\n1\n2\n3\n0.1\n0.2\n0.3", "3 1\n0\n3\n3").err == Has{" rank"});
  }

  TEST_CASE("the workloads of level 3, Cholesky and QR pass their checks, and so do their peers") {
    for (const std::string words :
         {"dsyrk dpotrf dgeqrf --size 70", "tall-qr --size 9000 --input 32-1e15"}) {
      const Outcome outcome = run(Folder(), "lockstep compare " + words + on_device());
      CHECK(outcome.status == 0);
      CHECK(outcome.out == Has{"auto"});
    }
  }

  TEST_CASE("a probe finds a wrong entry in any dense result") {
    using enum inspect::DenseRoutine;
    for (const auto routine : {syrk, potrf, geqrf, orthonormalize}) {
      perf::HostMatrix a({}, 5, 5);
      perf::HostMatrix result({}, 5, 5);
      for (int k = 0; k < 5; ++k) {
        a.set(k, k, 1);
        result.set(k, k, routine == syrk ? 1 : 0);
      }
      perf::HostMatrix after = a;
      CHECK(perf::probed_error(routine, a, after, result) == 0);
      (routine == syrk ? result : after).set(3, 3, 1 + 1e-9);
      CHECK(perf::probed_error(routine, a, after, result) > 1e-12);
    }
  }

  TEST_CASE("solve warns of a matrix that only rounding keeps from being singular") {
    const Folder folder;
    folder.write("a.mtx", array_file("2 2\n1\n1\n1\n1.0000000000000002"));
    folder.write("b.mtx", array_file("2 1\n1\n1"));
    CHECK(run(folder, "lockstep solve a.mtx b.mtx -o x.mtx" + on_device()).err ==
          Has{"A is singular, or nearly so"});
  }

  TEST_CASE("solve has no warning for a sound matrix at either end of the range") {
    const Folder folder;
    for (const std::string a : {"1e-310", "1e308"}) {
      folder.write("a.mtx", array_file("2 2\n" + a + ("\n0\n0\n" + a)));
      folder.write("b.mtx", "%%MatrixMarket vector array real general\n2\n" + a + ("\n-" + a));
      const Outcome outcome = run(folder, "lockstep solve a.mtx b.mtx -o x.mtx" + on_device());
      CHECK(outcome.status == 0);
      CHECK(outcome.err == "");
      CHECK(rows_in(folder / "x.mtx") == Rows{{1}, {-1}});
    }
  }

  TEST_CASE("solve keeps small entries beside huge ones") {
    const Folder folder;
    const auto solution = [&](const std::string& a, const std::string& b) {
      folder.write("a.mtx", array_file("2 2\n" + a));
      folder.write("b.mtx", array_file("2 1\n" + b));
      CHECK(run(folder, "lockstep solve a.mtx b.mtx -o x.mtx" + on_device()).status == 0);
      return rows_in(folder / "x.mtx");
    };
    // 2^996 and 2^-996, whose inverses are exact too: a GPU multiplies by those.
    const std::string huge = "6.696928794914171e299\n";
    const std::string tiny = "1.4932217896051502e-300";
    CHECK(solution(huge + "0\n0\n" + tiny, huge + tiny) == Rows{{1}, {1}});
    CHECK(solution("1e308\n0\n0\n1", "1e308\n1e-300") == Rows{{1}, {1e-300}});
    CHECK(solution("1e-200\n0\n0\n1e-200", "1e108\n0") == Rows{{1e108 / 1e-200}, {0}});
  }

  TEST_CASE("hpl runs the sizes of an HPL.dat, and prints HPL's lines") {
    const Folder folder;
    folder.write("HPL.dat", replaced(hpl_dat, "6    ", "file "));
    const Outcome outcome = run(folder, "lockstep hpl HPL.dat" + on_device());
    CHECK(outcome.status == 0);
    for (const char* line : {"\nWR10R2R", "        29 ", "       300 ", "*N)= ", " ...... PASSED\n",
                             "the grid is 1 x 1", "2 tests completed and passed"}) {
      CHECK(outcome.out == Has{line});
    }
    CHECK(!(outcome.out == Has{"MIXED"}));

    const Outcome mixed = run(folder, "lockstep hpl --size 200 --mixed" + on_device());
    CHECK(mixed.status == 0);
    CHECK(mixed.out == Has{"MIXED PRECISION, not an HPL result"});
    CHECK(!(mixed.out == Has{"\nWR"}));

    folder.write("strict.dat", replaced(hpl_dat, "16.0", "1e-9"));
    const Outcome strict = run(folder, "lockstep hpl strict.dat" + on_device());
    CHECK(strict.status == 1);
    CHECK(strict.out == Has{"FAILED"});
  }

  TEST_CASE("hpl names the line of an HPL.dat that is wrong") {
    const Folder folder;
    const auto hpl = [&](const std::string& content) {
      folder.write("h", content);
      return run(folder, "lockstep hpl h" + on_device());
    };
    check_refusal(hpl(replaced(hpl_dat, "29 300 35", "29")), 2,
                  "h:6: the file promises 2 values of N, but this line has 1");
    check_refusal(hpl(replaced(hpl_dat, "29", "-29")), 2, R"(h:6: N "-29" is not a whole number)");
    check_refusal(hpl(replaced(hpl_dat, "2 1 4", "0")), 2, "h:11: P must be at least 1");
    check_refusal(hpl(hpl_dat.substr(0, hpl_dat.find("16.0"))), 2,
                  "the file ends before the threshold");
    check_refusal(hpl(replaced(hpl_dat, "300", "3000000000")), 2, "of host memory");
    check_refusal(run(folder, "lockstep hpl h --size 5"), 2, "excludes");
  }

  TEST_CASE("compare checks the solvers, and on a GPU each strategy for host matrices") {
    const Outcome outcome =
        run(Folder(), "lockstep compare cgetrf zgesv sgemm-host --size 90" + on_device());
    CHECK(outcome.status == 0);
    CHECK(outcome.out == Has{"of refinement"});
    CHECK((outcome.out == Has{"no-prefetch"}) == on_gpu());
  }
}

}  // namespace
}  // namespace lockstep::test
