// Compiled once per instruction set, with its flags and with LOCKSTEP_ISA naming its table.

#include "multiply.hpp"

#include "across_matrices.hpp"
#include "along_columns.hpp"
#include "cpu/isa.hpp"

namespace lockstep::cpu::batched {
namespace {

/// Matrices that share the cost of choosing their bands, and stay in the L1 cache between them.
template <class T>
Index group_size(const Extents& extents) {
  const Index entries = extents.m * extents.n + (extents.m + extents.n) * extents.k;
  return detail::ceil_div(Index{8192} / sizeof(T), entries);
}

}  // namespace

template <class T, int VectorBytes>
void multiply(const detail::Queue& /*queue*/, const Batch<T>& batch) {
  const Index count = batch.extents.count;
  if (batch.c.steps.row == 1 && (batch.a.steps.row == 1 || batch.extents.k <= packed_depth)) {
    constexpr Index band_rows = most_down<VectorBytes> * (VectorBytes / Index{sizeof(T)});
    const Index group = batch.extents.m <= band_rows ? count : group_size<T>(batch.extents);
    for (Index first = 0; first < count; first += group) {
      multiply_in_bands<T, VectorBytes>(batch.slice(first, group));
    }
  } else {
    LaneGroup<T, VectorBytes>::multiply(batch);
  }
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void multiply<T, LOCKSTEP_ISA.vector_bytes>(const detail::Queue&, const Batch<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cpu::batched
