#include <lockstep/fused/detail/epilogue_checks.hpp>

#include <string>

#include <lockstep/core/error.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail {
namespace {

[[noreturn]] void refuse_argument(int number, const std::string& fault) {
  throw Error(formatted("lockstep::gemm: the epilogue's argument {} {}", number, fault));
}

void check_memory(int number, const Footprint& argument, const Footprint& c) {
  if (argument.data == nullptr && argument.rows > 0 && argument.cols > 0) {
    refuse_argument(number, "has no memory");
  }
  if (overlap(argument, c)) {
    refuse_argument(number, "shares elements with C; they must be disjoint");
  }
}

}  // namespace

void check_epilogue_matrix(int number, const Footprint& matrix, const Footprint& c) {
  if (matrix.rows != c.rows || matrix.cols != c.cols) {
    refuse_argument(number, formatted("is {} x {}; it must be {} x {}, like C", matrix.rows,
                                      matrix.cols, c.rows, c.cols));
  }
  check_memory(number, matrix, c);
}

void check_epilogue_vector(int number, bool per_row, const Footprint& vector, const Footprint& c) {
  const Index needed = per_row ? c.rows : c.cols;
  if (vector.rows != needed) {
    refuse_argument(number, formatted("has {} entries; it must have {}, one for each {} of C",
                                      vector.rows, needed, per_row ? "row" : "column"));
  }
  check_memory(number, vector, c);
}

}  // namespace lockstep::detail
