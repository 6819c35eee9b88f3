#include "dense/level3/blocks.hpp"

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

namespace lockstep::detail {

template <class T>
SolverContext<T>::SolverContext(const Context<T>& callers, const Footprint& a)
    : Context<T>(callers),
      leaf_bytes_(
          round_up(static_cast<Index>(callers.backend->lu_engine->scratch_bytes(a)), sizeof(T))),
      lease_(callers.scratch_workspace, callers.queue, callers.allocator,
             leaf_bytes_ + lesser(a.rows, a.cols) * sizeof(T)) {
  this->scratch = lease_.data();
  // Most of a solver's products are too small for a GPU, whatever the caller has asked for.
  Offload::When& when = this->options.offload.when;
  if (when == Offload::always && callers.is_on_host()) when = Offload::if_faster;
}

template <class T>
void subtract_product(const Context<T>& context, const Matrix<T>& c, const Matrix<const T>& a,
                      const Matrix<const T>& b, bool conjugates_a) {
  const GemmCall<T> call{"N", "N", T(-1), a, b, T(1), c};
  const Op op_a = conjugates_a ? Op::conjugate : Op::none;
  const Product<T> product = oriented_product(call, {op_a, Op::none, {c.rows, c.cols, a.cols}});

  Context<T> own = context;
  if (context.is_concurrent) {
    // These would hold up what is meant to run beside them.
    own.options.offload.when = Offload::never;
    own.options.allow_residues = false;
  }
  try {
    run_product(own, product);
  } catch (const std::exception& failure) {
    if (context.rescue == nullptr) throw;
    context.rescue(product, failure);
  }
}

template <class T>
void copy_block(const Context<T>& context, const Matrix<T>& to, const Matrix<const T>& from) {
  if (to.cols > 1 && to.strides.col < to.strides.row && to.rows > 1) {
    return copy_block(context, to.transposed(), from.transposed());
  }
  context.backend->engine->update(
      context.queue,
      {to.rows, to.cols, Targets<T>::of(to.data, to.strides), Sum<T>::of(from.data, from.strides)});
}

template <class T>
void scale_block(const Context<T>& context, const Matrix<T>& matrix, T factor) {
  const GemmCall<T> call{"N", "N", T(0), {}, {}, factor, matrix};
  run_product(context, oriented_product(call, {Op::none, Op::none, {matrix.rows, matrix.cols, 0}}));
}

#define LOCKSTEP_INSTANTIATE(T)                                                               \
  template class SolverContext<T>;                                                            \
  template void subtract_product(const Context<T>&, const Matrix<T>&, const Matrix<const T>&, \
                                 const Matrix<const T>&, bool);                               \
  template void copy_block(const Context<T>&, const Matrix<T>&, const Matrix<const T>&);      \
  template void scale_block(const Context<T>&, const Matrix<T>&, T);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
