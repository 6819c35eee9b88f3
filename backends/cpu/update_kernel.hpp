#pragma once

#include "vector_operands.hpp"

namespace lockstep::cpu {

/// Does what Update::operator() does, for a patch. It goes a few cache lines at a time, so that
/// all terms and targets stream from memory together.
template <const IsaTable& Table, class T>
class UpdateKernel {
  using S = Simd<Table, T>;
  using Operands = VectorOperands<Table, T>;
  using Vector = typename S::Vector;
  static constexpr Index vectors = 8;
  static constexpr Index run = vectors * S::width;

 public:
  static void apply(const detail::Update<T>& update, const Patch& patch) {
    const Index end_row = patch.row + patch.rows;
    for (Index j = patch.col; j < patch.col + patch.cols; ++j) {
      for (Index i = patch.row; i < end_row; i += run) {
        const Index count = lesser(run, end_row - i);
        Vector values[vectors];
        read(values, update.source, i, j, count);
        if (update.factor.count > 0) {
          Vector factors[vectors];
          read(factors, update.factor, i, j, count);
          for (Index v = 0; v * S::width < count; ++v)
            values[v] = Operands::times(values[v], factors[v]);
        }
        Operands::write(update.c, {i, j, count, 1}, reinterpret_cast<const T*>(values), run);
      }
    }
  }

 private:
  static void read(Vector (&values)[vectors], const detail::Sum<T>& sum, Index i, Index j,
                   Index count) {
    const Index stride = sum.strides.row;
    if (sum.count == 0 || stride == 0) {
      const T entry = sum(i, j);
      const auto re = Operands::real_part(entry);
      const Vector same = S::alternate(re, S::parts == 2 ? Operands::imaginary_part(entry) : re);
      for (Vector& value : values) value = same;
      return;
    }
    const Index offset = sum.strides.offset(i, j);
    if (stride == 1 && count == run) {
      Vector in_registers[vectors];
      Operands::read(in_registers, sum, offset, S::width);
      LOCKSTEP_UNROLL
      for (Index v = 0; v < vectors; ++v)
        values[v] = Operands::conjugate_if(sum.conjugated, in_registers[v]);
      return;
    }
#pragma GCC unroll 1
    for (Index x = 0; x < count; x += S::width) {
      const Vector value =
          Operands::read(sum, offset + x * stride, stride, lesser(S::width, count - x));
      values[x / S::width] = Operands::conjugate_if(sum.conjugated, value);
    }
  }
};

}  // namespace lockstep::cpu
