#include <string>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/batched/call.hpp>
#include <lockstep/dense/detail/gemm_call.hpp>
#include <lockstep/dense/detail/strassen.hpp>

namespace lockstep::detail {
namespace {

using std::to_string;

std::string dimensions(Index rows, Index cols) { return to_string(rows) + " x " + to_string(cols); }

/// The checks that products share, with messages in the name of one routine.
class ProductChecks {
 public:
  explicit ProductChecks(const char* routine) : routine_(routine) {}

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(std::string("lockstep::") + routine_ + ": " + cause);
  }

  CheckedGemm check(const char* trans_a, const char* trans_b, const Footprint& a,
                    const Footprint& b, const Footprint& c) const {
    const Op op_a = parse_op("trans_a", trans_a);
    const Op op_b = parse_op("trans_b", trans_b);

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

    check_operand("A", a, c);
    check_operand("B", b, c);
    check_allocated("C", c);
    if (overlaps_itself(c)) {
      refuse("C's strides, " + (c.layers > 1 ? to_string(c.layer_stride) + ", " : "") +
             to_string(c.row_stride) + " and " + to_string(c.col_stride) +
             ", make some of its entries coincide; they must all be distinct");
    }
    if (overlap(c, a)) refuse("C shares elements with A; they must be disjoint");
    if (overlap(c, b)) refuse("C shares elements with B; they must be disjoint");
    return {op_a, op_b, {m, n, k}};
  }

 private:
  /// As in the BLAS, the first letter decides, so "Transpose" is fine too.
  Op parse_op(const char* argument, const char* text) const {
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

  void check_operand(const char* name, const Footprint& operand, const Footprint& c) const {
    if (operand.layers != c.layers) {
      refuse(std::string(name) + " is a batch of " + to_string(operand.layers) +
             "; it must be a batch of " + to_string(c.layers) +
             ", like C, or a View of rank 2 for all to share");
    }
    check_allocated(name, operand);
  }

  void check_allocated(const char* name, const Footprint& matrix) const {
    if (matrix.data == nullptr && matrix.rows > 0 && matrix.cols > 0 && matrix.layers > 0) {
      refuse(std::string(name) + " is " + dimensions(matrix.rows, matrix.cols) +
             " but has no memory");
    }
  }

  const char* routine_;
};

void check_options(const ProductChecks& checks, const GemmOptions& options) {
  const int depth = options.strassen_depth;
  if (depth < 0 || depth > max_strassen_depth) {
    checks.refuse("strassen_depth is " + to_string(depth) + "; it must be from 1 to " +
                  to_string(max_strassen_depth) + ", or 0 to let the library choose");
  }
  if (depth > 0 && options.algorithm != Algorithm::strassen) {
    checks.refuse("strassen_depth is " + to_string(depth) + ", but the algorithm is not strassen");
  }
  if (options.threads < 0 || options.threads > max_threads) {
    checks.refuse("threads is " + to_string(options.threads) + "; it must be from 1 to " +
                  to_string(max_threads) + ", or 0 for the execution space's concurrency");
  }
}

}  // namespace

CheckedGemm check_gemm(const char* trans_a, const char* trans_b, const Footprint& a,
                       const Footprint& b, const Footprint& c, const GemmOptions& options) {
  const ProductChecks checks("gemm");
  check_options(checks, options);
  return checks.check(trans_a, trans_b, a, b, c);
}

CheckedGemm batched::check(const char* trans_a, const char* trans_b, const Footprint& a,
                           const Footprint& b, const Footprint& c) {
  return ProductChecks("gemm_batched").check(trans_a, trans_b, a, b, c);
}

}  // namespace lockstep::detail
