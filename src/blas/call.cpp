#include "blas/call.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "blas/messages.hpp"

// The program's, or that of its BLAS. Defining one here would displace the latter.
extern "C" [[gnu::weak]] void xerbla_(  // NOLINT(readability-identifier-naming)
    const char* routine, const int* position, std::size_t routine_length);

namespace lockstep::detail::blas {
namespace {

/// `position` counts the arguments of the Fortran routine. The CBLAS's layout is 0.
std::nullopt_t refuse(const Arguments& arguments, int position, const std::string& cause) {
  if (xerbla_ != nullptr) {
    char routine[] = "?GEMM ";
    routine[0] = static_cast<char>(arguments.type - 'a' + 'A');
    xerbla_(routine, &position, sizeof routine - 1);
  } else {
    say(std::string(arguments.routine) + ": " + cause);
  }
  return std::nullopt;
}

}  // namespace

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
  const auto& [routine, type, op_a, op_b, shape, lda, ldb, ldc, row_major] = arguments;
  if (!row_major) return refuse(arguments, 0, "layout must be CblasRowMajor or CblasColMajor");
  if (!op_a) return refuse(arguments, 1, "transa must name the operation N, T or C");
  if (!op_b) return refuse(arguments, 2, "transb must name the operation N, T or C");

  const bool swaps = *row_major;
  const CheckedGemm checked = swaps ? CheckedGemm{*op_b, *op_a, {shape.n, shape.m, shape.k}}
                                    : CheckedGemm{*op_a, *op_b, shape};
  const auto [m, n, k] = checked.shape;
  const auto at_least_one = [](Index rows) { return std::max<Index>(rows, 1); };
  const struct {
    int position;
    const char* name;
    Index value;
    Index least;
  } bounds[] = {
      {3, swaps ? "n" : "m", m, 0},
      {4, swaps ? "m" : "n", n, 0},
      {5, "k", k, 0},
      {8, swaps ? "ldb" : "lda", swaps ? ldb : lda, at_least_one(transposes(checked.op_a) ? k : m)},
      {10, swaps ? "lda" : "ldb", swaps ? lda : ldb,
       at_least_one(transposes(checked.op_b) ? n : k)},
      {13, "ldc", ldc, at_least_one(m)}};
  for (const auto& [position, name, value, least] : bounds) {
    if (value >= least) continue;
    return refuse(
        arguments, position,
        name + (" is " + std::to_string(value)) + "; it must be at least " + std::to_string(least));
  }
  return checked;
}

}  // namespace lockstep::detail::blas
