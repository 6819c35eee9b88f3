#pragma once

// The one definition of a SIMD vector. simd.hpp adds what flow kernels need, and
// backends/cpu/simd.hpp the partial loads and complex entries that products need.

#include <lockstep/core/detail/macros.hpp>

// Inlined even without optimisation, so that the linker cannot mix up instruction sets.
#if LOCKSTEP_GPU_PASS  // nvcc refuses a vector in a function that a GPU could call
#define LOCKSTEP_VECTOR_OPERATION __attribute__((always_inline)) static
#else
#define LOCKSTEP_VECTOR_OPERATION LOCKSTEP_ANYWHERE __attribute__((always_inline)) static
#endif

namespace lockstep::detail {

/// The widest vector that this file's compiler flags allow.
#if defined(__AVX512F__)
inline constexpr int simd_bytes = 64;
#elif defined(__AVX__)
inline constexpr int simd_bytes = 32;
#else
inline constexpr int simd_bytes = 16;
#endif

template <class T, int Width>
struct VectorOf {
  // NOLINTBEGIN(modernize-use-using): GCC drops these attributes from an alias
  typedef T Vector __attribute__((vector_size(Width * sizeof(T))));
  typedef T Unaligned __attribute__((vector_size(Width * sizeof(T)), aligned(sizeof(T))));
  typedef Unaligned OfAnyType __attribute__((aligned(sizeof(T)), may_alias));
  // NOLINTEND(modernize-use-using)

  LOCKSTEP_VECTOR_OPERATION constexpr Vector broadcast(T value) { return value - Vector{}; }

  // Unlike memcpy, these let the compiler assume that only a T is touched.
  LOCKSTEP_VECTOR_OPERATION Vector load(const T* from) {
    return *reinterpret_cast<const Unaligned*>(from);
  }
  LOCKSTEP_VECTOR_OPERATION void store(T* to, Vector values) {
    *reinterpret_cast<Unaligned*>(to) = values;
  }

  // For memory that may also be read as complex numbers.
  LOCKSTEP_VECTOR_OPERATION Vector load_parts(const void* from) {
    return *static_cast<const OfAnyType*>(from);
  }
  LOCKSTEP_VECTOR_OPERATION void store_parts(void* to, Vector values) {
    *static_cast<OfAnyType*>(to) = values;
  }
};

/// GCC would keep a vector of one lane in memory.
template <class T>
struct VectorOf<T, 1> {
  using Vector = T;

  LOCKSTEP_VECTOR_OPERATION T load_parts(const T* from) { return *from; }
  LOCKSTEP_VECTOR_OPERATION void store_parts(T* to, T value) { *to = value; }
};

}  // namespace lockstep::detail

#undef LOCKSTEP_VECTOR_OPERATION
