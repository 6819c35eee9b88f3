#include "blas/call.hpp"

#include <cstddef>
#include <string_view>

#include "blas/refusal.hpp"

namespace lockstep::detail::blas {

std::optional<Op> op_of_letter(char letter) {
  constexpr Op ops[] = {Op::none, Op::transpose, Op::conjugate_transpose};
  const std::size_t found = std::string_view("NnTtCc").find(letter);
  return found == std::string_view::npos ? std::nullopt : std::optional(ops[found / 2]);
}

std::optional<Op> op_of_cblas(int code) {
  constexpr int first = 111;  // CblasNoTrans. The last, CblasConjNoTrans, is a common extension.
  constexpr Op ops[] = {Op::none, Op::transpose, Op::conjugate_transpose, Op::conjugate};
  return code < first || code > first + 3 ? std::nullopt : std::optional(ops[code - first]);
}

std::optional<bool> is_row_major(int cblas_layout) {
  constexpr int row_major = 101;
  constexpr int column_major = 102;
  if (cblas_layout != row_major && cblas_layout != column_major) return std::nullopt;
  return cblas_layout == row_major;
}

std::optional<CheckedGemm> check(const Arguments& arguments) {
  const auto& [name, type, op_a, op_b, shape, lda, ldb, ldc, row_major] = arguments;
  const Routine routine{name, type, "GEMM"};
  const auto refuse = [&](int position, const char* cause) {
    routine.refuse(position, cause);
    return std::nullopt;
  };
  if (!row_major) return refuse(0, "layout must be CblasRowMajor or CblasColMajor");
  if (!op_a) return refuse(1, "transa must name the operation N, T or C");
  if (!op_b) return refuse(2, "transb must name the operation N, T or C");

  const bool swaps = *row_major;
  const CheckedGemm checked = swaps ? CheckedGemm{*op_b, *op_a, {shape.n, shape.m, shape.k}}
                                    : CheckedGemm{*op_a, *op_b, shape};
  const auto [m, n, k] = checked.shape;
  const auto operand = [](int position, const char* argument, Index value, Op op, Index rows,
                          Index cols) {
    if (transposes(op)) std::swap(rows, cols);
    return leading(position, argument, value, rows, cols);
  };
  const int wrong =
      routine.check({{3, swaps ? "n" : "m", m, 0},
                     {4, swaps ? "m" : "n", n, 0},
                     {5, "k", k, 0},
                     operand(8, swaps ? "ldb" : "lda", swaps ? ldb : lda, checked.op_a, m, k),
                     operand(10, swaps ? "lda" : "ldb", swaps ? lda : ldb, checked.op_b, k, n),
                     leading(13, "ldc", ldc, m, n)});
  return wrong == 0 ? std::optional(checked) : std::nullopt;
}

}  // namespace lockstep::detail::blas
