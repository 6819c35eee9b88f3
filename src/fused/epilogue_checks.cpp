#include <lockstep/fused/detail/epilogue_checks.hpp>

#include <string>

#include <lockstep/core/error.hpp>

namespace lockstep::detail {
namespace {

using std::to_string;

[[noreturn]] void refuse_argument(int number, const std::string& fault) {
  throw Error("lockstep::gemm: the epilogue's argument " + to_string(number) + " " + fault);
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
    refuse_argument(number, "is " + to_string(matrix.rows) + " x " + to_string(matrix.cols) +
                                "; it must be " + to_string(c.rows) + " x " + to_string(c.cols) +
                                ", like C");
  }
  check_memory(number, matrix, c);
}

void check_epilogue_vector(int number, bool per_row, const Footprint& vector, const Footprint& c) {
  const Index needed = per_row ? c.rows : c.cols;
  if (vector.rows != needed) {
    refuse_argument(number, "has " + to_string(vector.rows) + " entries; it must have " +
                                to_string(needed) + ", one for each " +
                                (per_row ? "row" : "column") + " of C");
  }
  check_memory(number, vector, c);
}

}  // namespace lockstep::detail
