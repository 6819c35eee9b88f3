#include "dense/level3/products.hpp"

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

namespace lockstep::detail {
namespace {

/// Strassen and offloading take only rectangles, so for them a large triangle is cut up.
template <class T>
bool needs_rectangles(const Context<T>& context, const Product<T>& product) {
  constexpr Index most_order = 2048;
  const auto [m, n, k] = product.shape;
  const bool offloads = context.is_on_host() && context.options.offload.when != Offload::never;
  return (offloads || allows_strassen(context.options)) && lesser(m, n) > most_order && k > 0 &&
         !(product.c.blocks[0].alpha == T(0));
}

template <class T>
void run_on_diagonals(const Context<T>& context, Product<T> product) {
  const auto [m, n, k] = product.shape;
  Diagonals& part = product.c.diagonals;
  if (!part.meets(m, n)) return;
  if (part.covers(m, n)) part = {};
  if (!part.is_whole() && needs_rectangles(context, product)) {
    const Index half = round_up(lesser(m, n) / 2, 256);
    for (const Patch& quadrant :
         {Patch{0, 0, half, half}, Patch{half, 0, m - half, half}, Patch{0, half, half, n - half},
          Patch{half, half, m - half, n - half}}) {
      run_on_diagonals(context, part_of(product, quadrant));
    }
    return;
  }
  try {
    run_product(context, product);
  } catch (const std::exception& failure) {
    if (context.rescue == nullptr) throw;
    context.rescue(product, failure);
  }
}

template <class T>
Sum<T> sum_of(const OpMatrix<T>& operand) {
  return operand_of(operand.entries,
                    is_complex<T> && operand.conjugated ? Op::conjugate : Op::none);
}

}  // namespace

template <class T>
void multiply(const Context<T>& context, T alpha, const OperandOf<T>& a, const OperandOf<T>& b,
              T beta, const Matrix<T>& c, const Diagonals& part) {
  Product<T> product{{c.rows, c.cols, a.entries.cols},
                     sum_of(a),
                     sum_of(b),
                     Targets<T>::of(c.data, ranked_strides(c), alpha, beta).within(part)};
  if (product.c.strides.row > product.c.strides.col) product = product.transposed();
  if (!context.is_concurrent) return run_on_diagonals(context, product);

  // These would hold up what is meant to run beside them.
  Context<T> own = context;
  own.options.offload.when = Offload::never;
  own.options.allow_residues = false;
  run_on_diagonals(own, product);
}

#define LOCKSTEP_INSTANTIATE(T)                                                             \
  template void multiply(const Context<T>&, T, const OperandOf<T>&, const OperandOf<T>&, T, \
                         const Matrix<T>&, const Diagonals&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
