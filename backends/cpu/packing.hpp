#pragma once

// Packing copies a block into the order in which the micro-kernel reads it, and on the way adds up
// Strassen's sums, conjugates, and pads the last strip with zeros.
//
// It also turns a complex product into a real one (the 1m method). An entry of A becomes the block
// [re -im; im re] and an entry of B the column [re; im], so the real micro-kernel yields C with its
// parts interleaved, for the usual four multiplications per term.

#include "isa.hpp"

namespace lockstep::cpu {

enum class Side { a, b };

/// Packs operand(x, k) as strips of `Width` values of x. Like all code that kernels.cpp compiles,
/// it is a template of the table, so that the linker cannot mix up instruction sets.
template <const IsaTable& Table, class T, Side Which, Index Width>
class Packer {
  using Real = detail::RealOf<T>;
  static constexpr Index step = Width * (Which == Side::a ? packed_reals_a<T> : packed_reals_b<T>);

 public:
  static void pack(Real* packed, const detail::Sum<T>& operand, detail::Strides strides,
                   Index extent, Index depth) {
    switch (operand.count) {
      case 1:
        return pack_terms<1>(packed, operand, strides, extent, depth);
      case 2:
        return pack_terms<2>(packed, operand, strides, extent, depth);
      default:
        return pack_terms<detail::max_terms>(packed, operand, strides, extent, depth);
    }
  }

 private:
  /// A sum with a constant number of terms and no branches, which the compiler can vectorise.
  template <int Terms>
  class FixedSum {
   public:
    explicit FixedSum(const detail::Sum<T>& sum) : imag_sign_(sum.conjugated ? -1 : 1) {
      for (int t = 0; t < Terms; ++t) {
        data_[t] = sum.terms[t].data;
        sign_[t] = sum.terms[t].negated ? -1 : 1;
      }
    }

    [[nodiscard]] LOCKSTEP_INLINE Real part(Index offset, int which) const {
      const auto read = [&](int t) {
        return reinterpret_cast<const Real*>(data_[t] + offset)[which];
      };
      Real sum = read(0);
      for (int t = 1; t < Terms; ++t) sum += sign_[t] * read(t);
      return which == 0 ? sum : imag_sign_ * sum;
    }

   private:
    const T* data_[Terms];
    Real sign_[Terms];
    Real imag_sign_;
  };

  /// Packs the `count` entries that one strip has at one k.
  template <class Sum>
  LOCKSTEP_INLINE static void pack_step(Real* __restrict out, const Sum& sum, Index offset,
                                        Index stride, Index count) {
    for (Index x = 0; x < count; ++x) {
      const Real re = sum.part(offset + x * stride, 0);
      if constexpr (!detail::is_complex<T>) {
        out[x] = re;
      } else if constexpr (const Real im = sum.part(offset + x * stride, 1); Which == Side::a) {
        out[2 * x] = re;
        out[2 * x + 1] = im;
        out[2 * (Width + x)] = -im;
        out[2 * (Width + x) + 1] = re;
      } else {
        out[x] = re;
        out[Width + x] = im;
      }
    }
  }

  template <int Terms>
  static void pack_terms(Real* packed, const detail::Sum<T>& operand, detail::Strides strides,
                         Index extent, Index depth) {
    const FixedSum<Terms> sum(operand);
    const Index strips = extent / Width;
    const auto out = [&](Index strip, Index k) { return packed + (strip * depth + k) * step; };

    if (strides.row == 1) {
      // A few long reads at a time suit the prefetcher, and fill whole cache lines of each strip.
      constexpr Index streams = 8 / Terms;
      for (Index k0 = 0; k0 < depth; k0 += streams) {
        for (Index strip = 0; strip < strips; ++strip) {
          for (Index k = k0; k < detail::lesser(k0 + streams, depth); ++k) {
            pack_step(out(strip, k), sum, strides.offset(strip * Width, k), 1, Width);
          }
        }
      }
    } else {
      for (Index strip = 0; strip < strips; ++strip) {
        for (Index k = 0; k < depth; ++k) {
          pack_step(out(strip, k), sum, strides.offset(strip * Width, k), strides.row, Width);
        }
      }
    }

    if (const Index rest = extent % Width; rest > 0) {
      __builtin_memset(out(strips, 0), 0, sizeof(Real) * step * depth);
      for (Index k = 0; k < depth; ++k) {
        pack_step(out(strips, k), sum, strides.offset(strips * Width, k), strides.row, rest);
      }
    }
  }
};

}  // namespace lockstep::cpu
