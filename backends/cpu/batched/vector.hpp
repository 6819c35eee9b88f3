#pragma once

#include <lockstep/core/detail/macros.hpp>

namespace lockstep::cpu::batched {

inline constexpr int cache_line_bytes = 64;

LOCKSTEP_INLINE void prefetch_to_l2(const void* address) { __builtin_prefetch(address, 0, 2); }

template <class Real, int Lanes>
struct Vectors {
  // NOLINTBEGIN(modernize-use-using): GCC drops these attributes from an alias
  typedef Real Vector __attribute__((vector_size(Lanes * sizeof(Real))));
  typedef Vector Unaligned __attribute__((aligned(sizeof(Real)), may_alias));
  // NOLINTEND(modernize-use-using)

  LOCKSTEP_INLINE static Vector load(const void* from) {
    return *static_cast<const Unaligned*>(from);
  }
  LOCKSTEP_INLINE static void store(void* to, Vector values) {
    *static_cast<Unaligned*>(to) = values;
  }
};

/// GCC would keep a vector of one lane in memory.
template <class Real>
struct Vectors<Real, 1> {
  using Vector = Real;

  LOCKSTEP_INLINE static Real load(const Real* from) { return *from; }
  LOCKSTEP_INLINE static void store(Real* to, Real value) { *to = value; }
};

}  // namespace lockstep::cpu::batched
