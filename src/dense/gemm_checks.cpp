#include <string>

#include <lockstep/dense/detail/batched/call.hpp>
#include <lockstep/dense/detail/gemm_call.hpp>

#include "dense/checks.hpp"

namespace lockstep::detail {
namespace {

CheckedGemm check_product(const Checks& checks, const char* trans_a, const char* trans_b,
                          const Footprint& a, const Footprint& b, const Footprint& c) {
  const Op op_a = checks.op("trans_a", trans_a);
  const Op op_b = checks.op("trans_b", trans_b);

  const Index m = op_a == Op::none ? a.rows : a.cols;
  const Index k = op_a == Op::none ? a.cols : a.rows;
  const Index b_rows = op_b == Op::none ? b.rows : b.cols;
  const Index n = op_b == Op::none ? b.cols : b.rows;
  if (b_rows != k) {
    checks.refuse("op(A) is " + dimensions(m, k) + " and op(B) is " + dimensions(b_rows, n) +
                  "; op(B) must have " + std::to_string(k) + " rows");
  }
  if (c.rows != m || c.cols != n) {
    checks.refuse("C is " + dimensions(c.rows, c.cols) + "; it must be " + dimensions(m, n) +
                  ", like op(A) * op(B)");
  }

  const std::initializer_list<Checks::Named> operands{{"A", a}, {"B", b}};
  for (const auto& [name, operand] : operands) {
    if (operand.layers == c.layers) continue;
    checks.refuse(std::string(name) + " is a batch of " + std::to_string(operand.layers) +
                  "; it must be a batch of " + std::to_string(c.layers) +
                  ", like C, or a View of rank 2 for all to share");
  }
  checks.memory(operands, {{"C", c}});
  return {op_a, op_b, {m, n, k}};
}

}  // namespace

CheckedGemm check_gemm(const char* trans_a, const char* trans_b, const Footprint& a,
                       const Footprint& b, const Footprint& c, const GemmOptions& options) {
  const Checks checks("gemm");
  checks.options(options);
  return check_product(checks, trans_a, trans_b, a, b, c);
}

CheckedGemm batched::check(const char* trans_a, const char* trans_b, const Footprint& a,
                           const Footprint& b, const Footprint& c) {
  return check_product(Checks("gemm_batched"), trans_a, trans_b, a, b, c);
}

}  // namespace lockstep::detail
