#include "dense/level3/blocks.hpp"

namespace lockstep::detail {

template <class T>
SolverContext<T>::SolverContext(const Context<T>& callers, const Footprint& a, Index spare_bytes)
    : Context<T>(for_many_products(callers)),
      leaf_bytes_(round_up(static_cast<Index>(callers.backend->leaves->scratch_bytes(a)),
                           WorkspaceLease::alignment)),
      diagonal_bytes_(Packed<T>{lesser(a.rows, a.cols), 1}.bytes()),
      lease_(callers.scratch_workspace, callers.queue, callers.allocator,
             leaf_bytes_ + diagonal_bytes_ + spare_bytes) {
  this->scratch = lease_.data();
  this->scratch_workspace = nullptr;  // for the routines that it calls, as this one is taken
}

template <class T>
std::vector<T> SolverContext<T>::fetch(const Matrix<const T>& column) const {
  std::vector<T> entries(column.rows);
  if (entries.empty()) return entries;
  T* const packed = reinterpret_cast<T*>(lease_.data() + leaf_bytes_);
  copy_block<T>(*this, {packed, column.rows, 1, {1, column.rows}}, column);
  this->backend->leaves->fetch(this->queue, entries.data(), packed, entries.size() * sizeof(T));
  return entries;
}

template <class T>
void copy_block(const Context<T>& context, const Matrix<T>& to, const OperandOf<T>& from) {
  if (to.rows == 0 || to.cols == 0) return;
  if (to.cols > 1 && to.strides.col < to.strides.row && to.rows > 1) {
    return copy_block(context, to.transposed(), from.under(Op::transpose));
  }
  context.backend->engine->update(
      context.queue, {to.rows, to.cols, Targets<T>::of(to.data, to.strides),
                      Sum<T>::of(from.entries.data, from.entries.strides, from.conjugated)});
}

template <class T>
void scale_block(const Context<T>& context, const Matrix<T>& matrix, T factor) {
  multiply(context, T(0), Matrix<T>{}, Matrix<T>{}, factor, matrix);
}

#define LOCKSTEP_INSTANTIATE(T)                                                       \
  template class SolverContext<T>;                                                    \
  template void copy_block(const Context<T>&, const Matrix<T>&, const OperandOf<T>&); \
  template void scale_block(const Context<T>&, const Matrix<T>&, T);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
