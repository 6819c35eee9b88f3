#pragma once

#include "cpu/isa.hpp"
#include "cpu/leaves/kernels.hpp"

namespace lockstep::cpu::leaves {

/// A call for the rare complex number that needs one would keep the whole loop from being
/// vectorised.
template <const IsaTable& Table, class T>
void divide_all(T* entries, Index count, const detail::lu::Divisor<T> divide) {
  if constexpr (detail::is_complex<T>) {
    Index suited = 0;
    for (Index i = 0; i < count; ++i) suited += divide.suits(entries[i]) ? 1 : 0;
    if (suited == count) {
      for (Index i = 0; i < count; ++i) entries[i] = divide.by_smith(entries[i]);
      return;
    }
  }
  for (Index i = 0; i < count; ++i) entries[i] = divide(entries[i]);
}

}  // namespace lockstep::cpu::leaves
