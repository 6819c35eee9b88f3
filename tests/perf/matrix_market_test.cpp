#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/input_error.hpp"

namespace lockstep::test {
namespace {

using namespace std::complex_literals;

Rows mtx(const std::string& rest) { return parse("%%MatrixMarket matrix " + rest); }

std::string error_in(const std::string& rest) {
  return error_of<perf::InputError>([&] { mtx(rest); });
}

TEST_SUITE("files") {
  TEST_CASE("Matrix Market: every format, field and symmetry") {
    CHECK(mtx("array real general\n2 3\n1\n2\n3\n4\n5\n6\n") == Rows{{1, 3, 5}, {2, 4, 6}});
    CHECK(mtx("array integer symmetric\n2 2\n1\n2\n3\n") == Rows{{1, 2}, {2, 3}});
    CHECK(mtx("array real skew-symmetric\n3 3\n1\n2\n3\n") ==
          Rows{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
    CHECK(mtx("array complex hermitian\n2 2\n1 0\n2 3\n4 0\n") == Rows{{1, 2. - 3i}, {2. + 3i, 4}});
    CHECK(mtx("coordinate complex symmetric\n2 2 1\n2 1 0 1\n") == Rows{{0, 1i}, {1i, 0}});
    CHECK(mtx("coordinate pattern symmetric\n2 2 2\n1 1\n1 2\n") == Rows{{1, 1}, {1, 0}});
    CHECK(mtx("coordinate integer skew-symmetric\n2 2 1\n2 1 -7\n") == Rows{{0, 7}, {-7, 0}});
    CHECK(mtx("coordinate real general\n1 2 3\n1 2 1\n1 1 5\n1 2 2\n") == Rows{{5, 3}});
    CHECK(mtx("coordinate real general\n1 2 0\n") == Rows{{0, 0}});
    CHECK(mtx("array real general\n0 3\n").empty());
  }

  TEST_CASE("Matrix Market: as people and programs write it") {
    const Rows expected{{1.5, -200}};
    CHECK(
        parse("\xEF\xBB\xBF\r\n  %%matrixmarket MATRIX Array\tReal GENERAL \r\n% a\r\n\r\n 1  2\r\n"
              "\r\n+1.5\r\n%b\r\n-2E2 % c") == expected);
    CHECK(mtx("array real\u00A0general\n1\u00A02\n1.5\n-200\n") == expected);
    CHECK(mtx("array real general\r1 2\r0.15D+01\r-2.d2\r") == expected);
    CHECK(mtx("array double general\n1 3\n1.0-100\n.5\n1e-999\n") == Rows{{1e-100, 0.5, 0}});
    CHECK(mtx("array integer general\n1 2\n-18446744073709551616\n1e20\n") ==
          Rows{{-0x1p64, 1e20}});
    CHECK(mtx("array real general\n1 1\n-Inf\n") == Rows{{-HUGE_VAL}});
    CHECK(std::isnan(mtx("array real general\n1 1\nNaN\n")[0][0].real()));
  }

  TEST_CASE("Matrix Market: vectors, and other programs' variants") {
    const auto vector = [](const std::string& rest) {
      return parse("%%MatrixMarket vector " + rest);
    };
    const Rows column{{1}, {0}, {3}};
    CHECK(vector("array real general\n3\n1\n0\n3\n") == column);
    CHECK(vector("array real general\n3 1\n1\n0\n3\n") == column);
    CHECK(vector("array float\n1 3\n1\n0\n3\n") == column);
    CHECK(vector("coordinate real general\n3 2\n3 3\n1 1\n") == column);
    CHECK(vector("coordinate integer general\n3 1 2\n3 1 3\n1 1 1\n") == column);
    CHECK(vector("coordinate complex general\n2 1\n2 0 1\n") == Rows{{0}, {1i}});
    CHECK(error_of<perf::InputError>([&] { vector("array real general\n2 2\n"); }) ==
          Has{"one row or one column"});

    CHECK(parse("%%MatrixMarket mtx coordinate real general\n1 2 1\n1 2 5\n") == Rows{{0, 5}});
    CHECK(mtx("array real skew-symmetric\n3 3\n0\n1\n2\n0\n3\n0\n") ==
          Rows{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
    CHECK(mtx("array real skew-symmetric\n3 3\n0\n2\n0\n") ==
          Rows{{0, 0, -2}, {0, 0, 0}, {2, 0, 0}});
    CHECK(error_in("array real skew-symmetric\n2 2\n0\n1\n5\n") == Has{"must be zero"});
  }

  TEST_CASE("Matrix Market: an error has the file, the line and the cause") {
    const std::string sparse = "coordinate real general\n% comment\n2 2 1\n";
    CHECK(error_in(sparse + "3 1 1\n") == Has{"/m:4: the row is 3; it must be from 1 to 2"});
    CHECK(error_in(sparse + "1 0 1\n") == Has{"m:4: the column is 0"});
    CHECK(error_in(sparse + "1.5 1 1\n") == Has{R"(m:4: the row "1.5" is not a whole number)"});
    CHECK(error_in(sparse + "1 1 1,5\n") ==
          Has{R"(m:4: "1,5" is not a number; use a decimal point)"});
    CHECK(error_in(sparse + "1 1 3-4\n") == Has{"is not a number"});
    CHECK(error_in(sparse + "1 1 \x1B[2J\n") == Has{R"("?[2J" is not a number)"});
    CHECK(error_in(sparse + "1 1 1e999\n") == Has{"too large for a double"});
    CHECK(error_in(sparse + "1 1 1 2\n") == Has{"m:4: expected 3 numbers"});
    CHECK(error_in(sparse) == Has{"m:3: the file ends after 0 of 1 entries"});
    CHECK(error_in(sparse + "1 1 1\n\n2 2 2\n") == Has{"m:6: there are more entries than the 1"});
    CHECK(error_in("array real general\n2 2\n1 2\n3 4\n") == Has{"m:3: expected 1 number"});
    CHECK(error_in("array real general\n-2 2\n") == Has{"m:2: the row count"});
    CHECK(error_in("array real general\n99999999999999999999 2\n") ==
          Has{"does not fit in 64 bits"});
    CHECK(error_in("array real\n") == Has{"m:1: the symmetry is missing"});
    CHECK(error_in("array quaternion general\n") == Has{R"(m:1: the field is "quaternion")"});
    CHECK(error_in("array pattern general\n") == Has{"must be in coordinate format"});
    CHECK(error_in("array real symmetric\n2 3\n") ==
          Has{"m:2: a matrix with a symmetry must be square"});
    CHECK(error_in("array integer general\n1 1\n1.5\n") == Has{"is not an integer"});
    CHECK(error_in("array integer general\n1 1\n9007199254740993\n") == Has{"too many digits"});
    CHECK(error_in("array integer general\n1 1\n18446744073709551617\n") == Has{"too many digits"});
    CHECK(error_in("array complex hermitian\n1 1\n1 1\n") == Has{"must be real"});
    CHECK(error_in("coordinate real skew-symmetric\n2 2 1\n1 1 1\n") == Has{"must be zero"});
    CHECK(error_in("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n") ==
          Has{"m:4: the mirror image"});
  }

  TEST_CASE("other kinds of file are recognised") {
    const auto error = [](const std::string& content) {
      return error_of<perf::InputError>([&] { parse(content); });
    };
    CHECK(error("") == Has{"m:1: the file is empty"});
    CHECK(error("1,2\n3,4\n") == Has{"m:1: expected a %%MatrixMarket line"});
    CHECK(error("\x1F\x8B\x08") == Has{"gzip"});
    CHECK(error(in_utf_16("%%MatrixMarket matrix array real general\n")) == Has{"UTF-16"});
    CHECK(error(std::string(2'000'000, 'x')) == Has{"limit of 1 MiB"});
  }

  TEST_CASE("what is written reads back exactly, in both formats") {
    const Folder folder;
    std::mt19937_64 random(1);
    const auto any = [&] {
      return std::ldexp(std::normal_distribution<>()(random),
                        static_cast<int>(random() % 200) - 100);
    };
    for (const bool single : {false, true}) {
      for (const bool complex : {false, true}) {
        perf::HostMatrix matrix({single, complex}, 5, 7);
        Rows expected(5);
        for (perf::Index at = 0; at < 35; ++at) {
          matrix.set(at / 7, at % 7, {any(), any()});
          expected[at / 7].push_back(matrix.get(at / 7, at % 7));
        }
        for (const char* name : {"m.mtx", "m.NPY"}) {
          perf::write_matrix(folder / name, matrix);
          CHECK(rows_in(folder / name) == expected);
        }
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::test
