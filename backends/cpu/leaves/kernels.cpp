// Compiled once per instruction set. Most loops are plain, and shaped for the compiler's
// vectoriser.

#include "cpu/leaves/kernels.hpp"

#include "cpu/leaves/lu.hpp"
#include "cpu/leaves/qr.hpp"
#include "cpu/leaves/substitution.hpp"

namespace lockstep::cpu::leaves {

template <class T, Isa>
Kernels<T> kernels_for() {
  using Triangles = TriangleKernels<LOCKSTEP_ISA, T>;
  using Reflectors = ReflectorKernels<LOCKSTEP_ISA, T>;
  return {LuKernel<LOCKSTEP_ISA, T>::factor,
          Triangles::solve,
          Triangles::factor_square,
          Triangles::solve_below,
          Reflectors::sum,
          Reflectors::reflect};
}

#define LOCKSTEP_INSTANTIATE(T) template Kernels<T> kernels_for<T, LOCKSTEP_ISA.isa>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

}  // namespace lockstep::cpu::leaves
