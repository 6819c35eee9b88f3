#include "blas/gemm.hpp"

#include <new>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "blas/messages.hpp"
#include "blas/process.hpp"
#include "blas/products.hpp"
#include "core/formatted.hpp"
#include "core/stopwatch.hpp"

namespace lockstep::detail::blas {
namespace {

/// The BLAS forbids an operand to overlap C, but cannot refuse it, and some programs do it.
template <class T>
void copy_if_overlapping(Matrix<const T>& operand, const Matrix<T>& c, std::vector<T>& copy) {
  if (!overlap(operand.footprint(), c.footprint())) return;
  copy.reserve(operand.rows * operand.cols);
  for (Index j = 0; j < operand.cols; ++j) {
    const T* const column = operand.data + j * operand.strides.col;
    copy.insert(copy.end(), column, column + operand.rows);
  }
  operand = {copy.data(), operand.rows, operand.cols, {1, operand.rows}};
}

template <class T>
ExecutionInfo compute(Call<T> call) {
  std::vector<T> copies[2];
  try {
    if (call.reads_operands()) {
      copy_if_overlapping(call.a, call.c, copies[0]);
      copy_if_overlapping(call.b, call.c, copies[1]);
    }
  } catch (const std::bad_alloc& failure) {
    return finish(oriented_product(call, call.checked), failure);
  }
  return multiply(oriented_product(call, call.checked), allowed_options());
}

std::string describe(const Arguments& arguments, const GemmInfo& info) {
  const auto letter = [](std::optional<Op> op) {
    return "NTCR"[static_cast<int>(op.value_or(Op::none))];
  };
  const auto [m, n, k] = arguments.shape;
  return formatted("{} {}{} m={} n={} k={} engine={} strassen_depth={}", arguments.routine.name,
                   letter(arguments.op_a), letter(arguments.op_b), m, n, k, info.engine,
                   info.strassen_depth);
}

}  // namespace

template <class T>
void gemm(const Arguments& arguments, T alpha, const T* a, const T* b, T beta, T* c) {
  const auto checked = check(arguments);
  if (!checked) return;
  Index lda = arguments.lda;
  Index ldb = arguments.ldb;
  if (arguments.routine.row_major == true) {
    std::swap(a, b);
    std::swap(lda, ldb);
  }
  const auto [m, n, k] = checked->shape;
  const Call<T> call{{.trans_a = nullptr,
                      .trans_b = nullptr,
                      .alpha = alpha,
                      .a = stored(a, checked->op_a, m, k, lda),
                      .b = stored(b, checked->op_b, k, n, ldb),
                      .beta = beta,
                      .c = stored(c, Op::none, m, n, arguments.ldc)},
                     *checked};

  if (!settings().logs) return static_cast<void>(compute(call));
  const Stopwatch watch;
  const ExecutionInfo execution = compute(call);
  const double seconds = watch.seconds();
  log(describe(arguments, execution.info), execution.threads, seconds);
}

#define LOCKSTEP_INSTANTIATE(T) template void gemm(const Arguments&, T, const T*, const T*, T, T*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::blas
