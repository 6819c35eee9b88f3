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
  const Shape shape = checks.product(op_a, op_b, a, b, c);

  const std::initializer_list<Checks::Named> operands{{"A", a}, {"B", b}};
  for (const auto& [name, operand] : operands) {
    if (operand.layers == c.layers) continue;
    checks.refuse(std::string(name) + " is a batch of " + std::to_string(operand.layers) +
                  "; it must be a batch of " + std::to_string(c.layers) +
                  ", like C, or a View of rank 2 for all to share");
  }
  checks.memory(operands, {{"C", c}});
  return {op_a, op_b, shape};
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
