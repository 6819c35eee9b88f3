#include "blas/call.hpp"

#include <cstddef>
#include <string_view>

namespace lockstep::detail::blas {

std::optional<Op> op_of_letter(char letter) {
  constexpr Op ops[] = {Op::none, Op::transpose, Op::conjugate_transpose};
  const std::size_t found = std::string_view("NnTtCc").find(letter);
  return found == std::string_view::npos ? std::nullopt : std::optional(ops[found / 2]);
}

std::optional<Op> op_of(int cblas_code) {
  constexpr int first = 111;  // CblasNoTrans. The last, CblasConjNoTrans, is a common extension.
  constexpr Op ops[] = {Op::none, Op::transpose, Op::conjugate_transpose, Op::conjugate};
  return cblas_code < first || cblas_code > first + 3 ? std::nullopt
                                                      : std::optional(ops[cblas_code - first]);
}

std::optional<bool> is_row_major(int cblas_layout) {
  constexpr int row_major = 101;
  constexpr int column_major = 102;
  if (cblas_layout != row_major && cblas_layout != column_major) return std::nullopt;
  return cblas_layout == row_major;
}

std::optional<CheckedGemm> check(const Arguments& arguments) {
  const auto& [called, op_a, op_b, shape, lda, ldb, ldc] = arguments;
  const Routine routine{called.name, called.type, called.stem};
  const auto refuse = [&](int position, const char* cause) {
    routine.refuse(position, cause);
    return std::nullopt;
  };
  if (called.check_letters({}) != 0) return std::nullopt;
  if (!op_a) return refuse(1, "transa must name the operation N, T or C");
  if (!op_b) return refuse(2, "transb must name the operation N, T or C");

  const bool swaps = called.row_major == true;
  const CheckedGemm checked = swaps ? CheckedGemm{*op_b, *op_a, {shape.n, shape.m, shape.k}}
                                    : CheckedGemm{*op_a, *op_b, shape};
  const auto [m, n, k] = checked.shape;
  const auto operand = [&](int position, const char* argument, Index value, Op op, Index rows,
                           Index cols) {
    if (transposes(op)) std::swap(rows, cols);
    return routine.leading(position, argument, {nullptr, value}, rows, cols);
  };
  const int wrong =
      routine.check({{3, swaps ? "n" : "m", m, 0},
                     {4, swaps ? "m" : "n", n, 0},
                     {5, "k", k, 0},
                     operand(8, swaps ? "ldb" : "lda", swaps ? ldb : lda, checked.op_a, m, k),
                     operand(10, swaps ? "lda" : "ldb", swaps ? lda : ldb, checked.op_b, k, n),
                     routine.leading(13, "ldc", {nullptr, ldc}, m, n)});
  return wrong == 0 ? std::optional(checked) : std::nullopt;
}

}  // namespace lockstep::detail::blas
