#include <string>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/gemm_call.hpp>
#include <lockstep/dense/detail/strassen.hpp>

namespace lockstep::detail {
namespace {

using std::to_string;

[[noreturn]] void refuse(const std::string& cause) { throw Error("lockstep::gemm: " + cause); }

std::string dimensions(Index rows, Index cols) { return to_string(rows) + " x " + to_string(cols); }

/// As in the BLAS, the first letter decides, so "Transpose" is fine too.
Op parse_op(const char* argument, const char* text) {
  switch (text == nullptr ? '\0' : text[0]) {
    case 'N':
    case 'n':
      return Op::none;
    case 'T':
    case 't':
      return Op::transpose;
    case 'C':
    case 'c':
      return Op::conjugate_transpose;
    default:
      refuse(std::string(argument) + " is " +
             (text == nullptr ? "null" : '"' + std::string(text) + '"') +
             R"(; it must be "N", "T" or "C")");
  }
}

void check_options(const GemmOptions& options) {
  const int depth = options.strassen_depth;
  if (depth < 0 || depth > max_strassen_depth) {
    refuse("strassen_depth is " + to_string(depth) + "; it must be from 1 to " +
           to_string(max_strassen_depth) + ", or 0 to let the library choose");
  }
  if (depth > 0 && options.algorithm != Algorithm::strassen) {
    refuse("strassen_depth is " + to_string(depth) + ", but the algorithm is not strassen");
  }
  constexpr int max_threads = 4096;
  if (options.threads < 0 || options.threads > max_threads) {
    refuse("threads is " + to_string(options.threads) + "; it must be from 1 to " +
           to_string(max_threads) + ", or 0 for the execution space's concurrency");
  }
}

void check_allocated(const char* name, const Footprint& matrix) {
  if (matrix.data == nullptr && matrix.rows > 0 && matrix.cols > 0) {
    refuse(std::string(name) + " is " + dimensions(matrix.rows, matrix.cols) +
           " but has no memory");
  }
}

}  // namespace

CheckedGemm check_gemm(const char* trans_a, const char* trans_b, const Footprint& a,
                       const Footprint& b, const Footprint& c, const GemmOptions& options) {
  const Op op_a = parse_op("trans_a", trans_a);
  const Op op_b = parse_op("trans_b", trans_b);
  check_options(options);

  const Index m = op_a == Op::none ? a.rows : a.cols;
  const Index k = op_a == Op::none ? a.cols : a.rows;
  const Index b_rows = op_b == Op::none ? b.rows : b.cols;
  const Index n = op_b == Op::none ? b.cols : b.rows;
  if (b_rows != k) {
    refuse("op(A) is " + dimensions(m, k) + " and op(B) is " + dimensions(b_rows, n) +
           "; op(B) must have " + to_string(k) + " rows");
  }
  if (c.rows != m || c.cols != n) {
    refuse("C is " + dimensions(c.rows, c.cols) + "; it must be " + dimensions(m, n) +
           ", like op(A) * op(B)");
  }

  check_allocated("A", a);
  check_allocated("B", b);
  check_allocated("C", c);
  if (overlaps_itself(c)) {
    refuse("C's strides, " + to_string(c.row_stride) + " and " + to_string(c.col_stride) +
           ", make some of its entries coincide; they must all be distinct");
  }
  if (overlap(c, a)) refuse("C shares elements with A; they must be disjoint");
  if (overlap(c, b)) refuse("C shares elements with B; they must be disjoint");
  return {op_a, op_b, {m, n, k}};
}

}  // namespace lockstep::detail
