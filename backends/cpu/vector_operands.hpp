#pragma once

// What Sum and Target do to one entry, done to vectors of entries.

#include "simd.hpp"

namespace lockstep::cpu {

template <const IsaTable& Table, class T, Index Bytes = Table.vector_bytes>
struct VectorOperands {
  using S = Simd<Table, T, Bytes>;
  using Vector = typename S::Vector;
  using Real = typename S::Real;

  /// Adds up whole vectors that lie `pitch` entries apart. Like the next, it does not conjugate.
  template <std::size_t Count>
  LOCKSTEP_INLINE static void read(Vector (&values)[Count], const detail::Sum<T>& sum, Index offset,
                                   Index pitch) {
    const T* from = sum.terms[0].data + offset;
    LOCKSTEP_UNROLL
    for (Index v = 0; v < Index{Count}; ++v) values[v] = S::load(from + v * pitch);
#pragma GCC unroll 1
    for (int t = 1; t < sum.count; ++t) {
      const Vector sign = sign_of(sum, t);
      from = sum.terms[t].data + offset;
      LOCKSTEP_UNROLL
      for (Index v = 0; v < Index{Count}; ++v) {
        values[v] = S::multiply_add(sign, S::load(from + v * pitch), values[v]);
      }
    }
  }

  /// Adds up `count` entries that lie `stride` apart.
  LOCKSTEP_INLINE static Vector read(const detail::Sum<T>& sum, Index offset, Index stride,
                                     Index count) {
    Vector value = S::load(sum.terms[0].data + offset, stride, count);
#pragma GCC unroll 1
    for (int t = 1; t < sum.count; ++t) {
      const Vector term = S::load(sum.terms[t].data + offset, stride, count);
      value = S::multiply_add(sign_of(sum, t), term, value);
    }
    return value;
  }

  /// Asks for the lines of `count` adjacent entries in every term.
  LOCKSTEP_INLINE static void prefetch(const detail::Sum<T>& sum, Index offset, Index count) {
#pragma GCC unroll 1
    for (int t = 0; t < sum.count; ++t) {
      for (Index x = 0; x < count; x += S::line) {
        __builtin_prefetch(sum.terms[t].data + offset + x, 0, 2);
      }
    }
  }

  LOCKSTEP_INLINE static Vector conjugate_if(bool conjugate, Vector v) {
    if constexpr (detail::is_complex<T>) return conjugate ? v * S::alternate(1, -1) : v;
    return v;
  }

  LOCKSTEP_INLINE static Vector times(Vector a, Vector b) {
    if constexpr (detail::is_complex<T>) {
      const Vector re = S::template shuffle<[](Index l) { return l & ~1; }>(a, a);
      const Vector im = S::template shuffle<[](Index l) { return l | 1; }>(a, a);
      return S::multiply_add(re, b, im * S::alternate(-1, 1) * S::swapped(b));
    }
    return a * b;
  }

  LOCKSTEP_INLINE static Real real_part(const T& z) { return *reinterpret_cast<const Real*>(&z); }
  LOCKSTEP_INLINE static Real imaginary_part(const T& z) {
    if constexpr (detail::is_complex<T>) return z.im;
    return 0;
  }

  /// A target with its weights in registers. Real weights scale the parts separately, so that
  /// 1 * (Inf + 0i) makes no NaN.
  class Writer {
   public:
    LOCKSTEP_INLINE explicit Writer(const detail::Target<T>& target)
        : data_(target.data), alpha_(target.alpha), beta_(target.beta), reads_(target.is_read()) {}

    LOCKSTEP_INLINE void write(Index offset, Index stride, Index count, Vector value) const {
      Vector result = value * real_part(alpha_);
      if (imaginary_part(alpha_) != 0) result = add_imaginary(alpha_, value, result);
      if (reads_) {
        const Vector old = S::load(data_ + offset, stride, count);
        result = S::multiply_add(S::splat(real_part(beta_)), old, result);
        if (imaginary_part(beta_) != 0) result = add_imaginary(beta_, old, result);
      }
      S::store(data_ + offset, stride, count, result);
    }

   private:
    LOCKSTEP_INLINE static Vector add_imaginary(const T& weight, Vector v, Vector sum) {
      const Real im = imaginary_part(weight);
      return S::multiply_add(S::alternate(-im, im), S::swapped(v), sum);
    }

    T* data_;
    T alpha_;
    T beta_;
    bool reads_;
  };

  /// Writes a patch of values, whose columns lie `pitch` apart, to C.
  [[gnu::noinline]] static void write(const detail::Targets<T>& c, Index corner, Index rows,
                                      Index cols, const T* values, Index pitch) {
    const detail::Strides strides = c.strides;
    const Index whole = strides.row == 1 ? rows / S::width * S::width : 0;
#pragma GCC unroll 1
    for (int t = 0; t < c.count; ++t) {
      const Writer target(c.blocks[t]);
      for (Index j = 0; j < cols; ++j) {
        const Index top = corner + j * strides.col;
        const T* column = values + j * pitch;
        for (Index i = 0; i < whole; i += S::width) {
          target.write(top + i, 1, S::width, S::load(column + i));
        }
        for (Index i = whole; i < rows; i += S::width) {
          const Index count = lesser(S::width, rows - i);
          target.write(top + i * strides.row, strides.row, count, S::load(column + i, 1, count));
        }
      }
    }
  }

 private:
  LOCKSTEP_INLINE static Vector sign_of(const detail::Sum<T>& sum, int t) {
    return S::splat(sum.terms[t].negated ? -1 : 1);
  }
};

}  // namespace lockstep::cpu
