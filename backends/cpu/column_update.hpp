#pragma once

#include "isa.hpp"

namespace lockstep::cpu {

/// Does what Update::operator() does, for a stretch of one column. It takes a buffer of entries
/// through one simple loop per term and per target, because each of those vectorises.
template <const IsaTable& Table, class T>
class ColumnUpdate {
  static constexpr Index buffer_size = 256;

 public:
  static void apply(const detail::Update<T>& update, Index first, Index last, Index j) {
    for (Index i0 = first; i0 < last; i0 += buffer_size) {
      const Index count = detail::lesser(buffer_size, last - i0);
      T values[buffer_size];
      read(values, update.source, i0, j, count);
      if (update.factor.count > 0) {
        T factors[buffer_size];
        read(factors, update.factor, i0, j, count);
        for (Index i = 0; i < count; ++i) values[i] = values[i] * factors[i];
      }
      for (int t = 0; t < update.c.count; ++t) {
        const detail::Target<T> target = update.c.blocks[t];
        walk(update.c.strides, i0, j, count,
             [&](Index i, Index offset) { target.write(offset, values[i]); });
      }
    }
  }

 private:
  template <class Visit>
  LOCKSTEP_INLINE static void walk(detail::Strides strides, Index i0, Index j, Index count,
                                   const Visit& visit) {
    const Index start = strides.offset(i0, j);
    if (strides.row == 1) {
      for (Index i = 0; i < count; ++i) visit(i, start + i);
    } else if (strides.row == 0) {
      for (Index i = 0; i < count; ++i) visit(i, start);
    } else {
      for (Index i = 0; i < count; ++i) visit(i, start + i * strides.row);
    }
  }

  static void read(T* __restrict values, const detail::Sum<T>& sum, Index i0, Index j,
                   Index count) {
    if (sum.count == 0) {
      for (Index i = 0; i < count; ++i) values[i] = T(0);
    }
    for (int t = 0; t < sum.count; ++t) {
      const T* data = sum.terms[t].data;
      const T sign(sum.terms[t].negated ? -1 : 1);
      walk(sum.strides, i0, j, count, [&](Index i, Index offset) {
        values[i] = t == 0 ? data[offset] : values[i] + detail::scaled(sign, data[offset]);
      });
    }
    if (sum.conjugated) {
      for (Index i = 0; i < count; ++i) values[i] = detail::conjugate_if(true, values[i]);
    }
  }
};

}  // namespace lockstep::cpu
