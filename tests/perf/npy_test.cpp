#include <doctest/doctest.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/input_error.hpp"

namespace lockstep::test {
namespace {

using namespace std::complex_literals;

/// `data` is in hexadecimal.
std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool fortran = false, char version = 1) {
  const std::string header = "{'descr': " + type +
                             ", 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': " + shape + ", }\n";
  std::string file = "\x93NUMPY" + std::string{version, '\0', static_cast<char>(header.size())} +
                     std::string(version == 1 ? 1 : 3, '\0') + header;
  for (std::size_t at = 0; at < data.size(); at += 2) {
    file.push_back(static_cast<char>(std::stoi(data.substr(at, 2), nullptr, 16)));
  }
  return file;
}

std::string error_in_npy(const std::string& content) {
  return error_of<perf::InputError>([&] { parse(content); });
}

TEST_SUITE("files") {
  TEST_CASE(".npy: both orders, and every version") {
    CHECK(parse(npy("'|u1'", "(2, 3)", "010203040506")) == Rows{{1, 2, 3}, {4, 5, 6}});
    CHECK(parse(npy("'|u1'", "(2, 3)", "010203040506", true)) == Rows{{1, 3, 5}, {2, 4, 6}});
    CHECK(parse(npy("u'|u1'", "(1,)", "07")) == Rows{{7}});
    CHECK(parse(npy("'|u1'", "(2,)", "0102", false, 2)) == Rows{{1}, {2}});
    CHECK(parse(npy("\"|b1\"", "(1L, 2L)", "0100", false, 3)) == Rows{{1, 0}});
  }

  TEST_CASE(".npy: every type, in both byte orders") {
    const auto entry = [](const std::string& type, const std::string& data) {
      return parse(npy("'" + type + "'", "(1, 1)", data))[0][0];
    };
    CHECK(entry("<f8", "000000000000f83f") == 1.5);
    for (const char* spelling : {"<d", "d", "=f8", "float64", "double"}) {
      CHECK(entry(spelling, "000000000000f83f") == 1.5);
    }
    CHECK(entry(">F", "3f80000040000000") == 1. + 2i);
    CHECK(entry("uint8", "80") == 128.0);
    CHECK(entry("b", "80") == -128.0);
    CHECK(entry("?", "01") == 1.0);
    CHECK(entry(">f8", "3ff8000000000000") == 1.5);
    CHECK(entry("<f4", "000020c0") == -2.5);
    CHECK(entry(">f2", "c100") == -2.5);
    CHECK(entry("<f2", "0100") == 0x1p-24);
    CHECK(entry(">c8", "3f80000040000000") == 1. + 2i);
    CHECK(entry("<c16", "000000000000f03f0000000000000040") == 1. + 2i);
    CHECK(entry("|i1", "80") == -128.0);
    CHECK(entry(">i2", "fffe") == -2.0);
    CHECK(entry("<u4", "ffffffff") == 4294967295.0);
    CHECK(entry("<i8", "fdffffffffffffff") == -3.0);
    CHECK(entry(">i8", "8000000000000000") == -0x1p63);
  }

  TEST_CASE(".npy: an error has the file and the cause") {
    CHECK(error_in_npy(npy("'|u1'", "(2, 2)", "010203")) ==
          Has{"/m: the file ends in the middle of its 4 entries"});
    CHECK(error_in_npy(npy("'|u1'", "(1, 1)", "0102")) == Has{"more data than"});
    CHECK(error_in_npy(npy("'|u1'", "(1, 1, 1)", "01")) == Has{"has 3 axes"});
    CHECK(error_in_npy(npy("'|u1'", "()", "01")) == Has{"has 0 axes"});
    CHECK(error_in_npy(npy("'|u1'", "(-1, 1)", "")) == Has{"is not valid"});
    CHECK(error_in_npy(npy("'|u1'", "7", "")) == Has{"is not valid"});
    CHECK(error_in_npy(npy("'|O'", "(1, 1)", "")) == Has{R"(the dtype is "|O")"});
    CHECK(error_in_npy(npy("''", "(1, 1)", "")) == Has{"the dtype is"});
    CHECK(error_in_npy(npy("[('a', '<f8')]", "(1,)", "")) == Has{"records"});
    CHECK(error_in_npy(npy("'>i8'", "(1, 1)", "0020000000000001")) == Has{"too many digits"});
    CHECK(error_in_npy(npy("'|u1'", "(1, 1)", "01", false, 9)) == Has{"version is 9"});
    CHECK(error_in_npy("\x93NUM") == Has{"middle of its header"});
  }
}

}  // namespace
}  // namespace lockstep::test
