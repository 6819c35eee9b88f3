// Compiled once per instruction set, with its flags and with LOCKSTEP_ISA naming its table.

#include "kernels.hpp"

#include "column_update.hpp"
#include "isa.hpp"
#include "micro_kernel.hpp"
#include "packing.hpp"

namespace lockstep::cpu {

template <class T, Isa>
Kernels<T> kernels_for() {
  using Real = detail::RealOf<T>;
  using Micro = MicroKernel<LOCKSTEP_ISA, T>;
  return {
      .name = LOCKSTEP_ISA.name,
      .tile_rows = Micro::rows,
      .tile_cols = Micro::cols,
      .depth = static_cast<Index>(LOCKSTEP_ISA.depth * sizeof(double) / sizeof(T)),
      .pack_a =
          [](Real* packed, const detail::Sum<T>& a, Index rows, Index depth) {
            Packer<LOCKSTEP_ISA, T, Side::a, Micro::rows>::pack(packed, a, a.strides, rows, depth);
          },
      .pack_b =
          [](Real* packed, const detail::Sum<T>& b, Index depth, Index cols) {
            Packer<LOCKSTEP_ISA, T, Side::b, Micro::cols>::pack(packed, b, b.strides.transposed(),
                                                                cols, depth);
          },
      .multiply = Micro::multiply,
      .update = ColumnUpdate<LOCKSTEP_ISA, T>::apply,
  };
}

#define LOCKSTEP_INSTANTIATE(T) template Kernels<T> kernels_for<T, LOCKSTEP_ISA.isa>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cpu
