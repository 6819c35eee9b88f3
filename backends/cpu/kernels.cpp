// Compiled once per instruction set, with its flags and with LOCKSTEP_ISA naming its table.

#include "kernels.hpp"

#include "dot_kernel.hpp"
#include "packing.hpp"
#include "tiling.hpp"
#include "update_kernel.hpp"

namespace lockstep::cpu {

template <class T, Isa Set>
Kernels<T> kernels_for() {
  using Tiles = Tiling<LOCKSTEP_ISA, T>;
  using Dots = DotKernel<LOCKSTEP_ISA, T>;
  using Pack = Packer<LOCKSTEP_ISA, T>;
  return {
      .isa = Set,
      .name = LOCKSTEP_ISA.name,
      .geometry = {.entry_bytes = sizeof(T),
                   .parts = detail::parts_of<T>,
                   .width = Simd<LOCKSTEP_ISA, T>::width,
                   .tile_rows = Tiles::rows,
                   .tile_cols = Tiles::cols,
                   .dot_rows = Dots::rows,
                   .dot_cols = Dots::cols,
                   .depth = LOCKSTEP_ISA.depth,
                   .streams = LOCKSTEP_ISA.streams},
      .multiply_tiles = Tiles::multiply,
      .multiply_dots = Dots::multiply,
      .pack_a = Pack::pack_a,
      .pack_b_rows = Pack::pack_b_rows,
      .pack_b_columns = Pack::pack_b_columns,
      .update = UpdateKernel<LOCKSTEP_ISA, T>::apply,
  };
}

#define LOCKSTEP_INSTANTIATE(T) template Kernels<T> kernels_for<T, LOCKSTEP_ISA.isa>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cpu
