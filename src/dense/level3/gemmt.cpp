#include "dense/level3/gemmt.hpp"

#include <array>

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "dense/level3/blocks.hpp"

namespace lockstep::detail {
namespace {

/// Engines copy only grids of entries. With a stride along the diagonal a grid is a rhombus, and
/// the three rhombi in the corners of a triangle cover it.
template <class T>
void copy_triangle(const Context<T>& context, Uplo uplo, const Matrix<T>& to,
                   const Matrix<T>& from) {
  const Index n = to.rows;
  const Index side = ceil_div(n, 2);
  const auto rhombi_of = [&](const Matrix<T>& matrix) {
    const Matrix<T> lower = uplo == Uplo::lower ? matrix : matrix.transposed();
    const auto [down, right] = lower.strides;
    return std::array<Matrix<T>, 3>{
        {{&lower(0, 0), side, side, {down, down + right}},
         {&lower(n - side, 0), side, side, {down, right}},
         {&lower(n - side, n - 2 * side + 1), side, side, {down + right, right}}}};
  };
  const auto targets = rhombi_of(to);
  const auto sources = rhombi_of(from);
  for (int r = 0; r < 3; ++r) copy_block(context, targets[r], sources[r].read_only());
}

/// A block on the diagonal is computed whole, in the workspace.
template <class T>
void multiply_leaf(const Context<T>& context, Uplo uplo, Product<T> product, T* workspace) {
  const Index n = product.shape.n;
  Target<T>& target = product.c.blocks[0];
  const Matrix<T> c{target.data, n, n, product.c.strides};
  const Matrix<T> square{workspace, n, n, {1, n}};
  if (target.is_read()) {
    scale_block(context, square, T(0));  // the product reads all of it
    copy_triangle(context, uplo, square, c);
  }
  target.data = square.data;
  product.c.strides = square.strides;
  run_product(context, product);
  copy_triangle(context, uplo, c, square);
}

template <class T>
void multiply_triangle(const Context<T>& context, Uplo uplo, const Product<T>& product,
                       Index leaf_order, T* workspace) {
  const Index n = product.shape.n;
  if (n <= leaf_order) return multiply_leaf(context, uplo, product, workspace);
  const Index half = first_half(n, leaf_order);
  const Patch below{half, 0, n - half, half};
  multiply_triangle(context, uplo, part_of(product, {0, 0, half, half}), leaf_order, workspace);
  run_product(context, part_of(product, uplo == Uplo::lower ? below : below.transposed()));
  multiply_triangle(context, uplo, part_of(product, {half, half, n - half, n - half}), leaf_order,
                    workspace);
}

}  // namespace

template <class T>
void gemmt(const Context<T>& context, Uplo uplo, const GemmCall<T>& call,
           const CheckedGemm& checked) {
  Product<T> product = oriented_product(call, checked);
  if (product.shape.k == 0 || call.alpha == T(0)) {
    if (call.beta == T(1)) return;
    product.a = product.b = {};  // they may be null, and then must not be offset
  }
  const bool is_transposed = call.c.strides.row > call.c.strides.col;
  if (is_transposed) uplo = uplo == Uplo::lower ? Uplo::upper : Uplo::lower;

  // Half of a leaf's work is wasted, but a small one does not fill the processor.
  const Index leaf_order = lesser(product.shape.n, context.is_on_host() ? 96 : 512);
  if (leaf_order == 0) return;
  const WorkspaceLease workspace(nullptr, context.queue, context.allocator,
                                 leaf_order * leaf_order * sizeof(T));
  multiply_triangle(context, uplo, product, leaf_order, reinterpret_cast<T*>(workspace.data()));
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void gemmt(const Context<T>&, Uplo, const GemmCall<T>&, const CheckedGemm&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
