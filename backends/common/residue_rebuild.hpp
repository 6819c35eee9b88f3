#pragma once

// From residues to entries of C, by the Chinese remainder theorem. Every step but the last, which
// rounds a wide integer to a double, is exact.

#include <cmath>
#include <cstdint>

#include "contract/residue_engine.hpp"

namespace lockstep::detail::residues {

/// Four sums of residues, in the halves of two words.
class PackedResidueSums {
 public:
  /// Starts from a multiple that keeps the sums from going below zero.
  LOCKSTEP_INLINE explicit PackedResidueSums(Word modulus)
      : even_(modulus * 0x40004), odd_(even_) {}

  LOCKSTEP_INLINE void add(Word bytes, int sign) {
    even_ += sign * (bytes & 0x00ff00ff);
    odd_ += sign * (bytes >> 8 & 0x00ff00ff);
  }

  LOCKSTEP_INLINE std::uint16_t operator[](int e) const {
    return (e % 2 == 0 ? even_ : odd_) >> 16 * (e / 2);
  }

 private:
  Word even_;
  Word odd_;
};

/// A wide integer. Its limbs may have either sign, and overlap.
template <int Limbs>
class Wide {
 public:
  LOCKSTEP_INLINE void add(double times, const double* other) {
    LOCKSTEP_UNROLL
    for (int l = 0; l < Limbs; ++l) limbs_[l] += times * other[l];
  }

  /// The congruent integer that is nearest to zero. It is exact if a double can hold it.
  template <class T>
  [[nodiscard]] LOCKSTEP_INLINE double reduced(const Range<T>& range) const {
    Wide rest = *this;
    rest.add(-nearest(value() * range.inverse_size), range.size);
    LOCKSTEP_UNROLL
    for (int l = 0; l + 1 < Limbs; ++l) {
      const double carry = nearest(rest.limbs_[l] / radix);
      rest.limbs_[l] -= carry * radix;
      rest.limbs_[l + 1] += carry;
    }
    return rest.value();
  }

 private:
  static constexpr double radix = std::uint64_t{1} << limb_bits;

  /// In any rounding mode.
  static LOCKSTEP_INLINE double nearest(double x) { return std::floor(x + 0.5); }

  [[nodiscard]] LOCKSTEP_INLINE double value() const {
    double sum = limbs_[Limbs - 1];
    LOCKSTEP_UNROLL
    for (int l = Limbs - 2; l >= 0; --l) sum = sum * radix + limbs_[l];
    return sum;
  }

  double limbs_[Limbs] = {};
};

/// weight * x + addend. It fuses explicitly, as a compiler would otherwise round in one way under
/// Strassen and in another without. A real weight makes no NaN of an infinite part.
template <class T>
LOCKSTEP_INLINE T fused(T weight, T x, T addend) {
  if constexpr (is_complex<T>) {
    if (weight.im != 0) {
      addend = T(std::fma(-weight.im, x.im, addend.re), std::fma(weight.im, x.re, addend.im));
    }
    return T(std::fma(weight.re, x.re, addend.re), std::fma(weight.re, x.im, addend.im));
  } else {
    return std::fma(weight, x, addend);
  }
}

/// Holds the four entries of C whose residues share a word. Limbs is at least the range's.
template <class T, int Limbs>
class Rebuilder {
 public:
  LOCKSTEP_INLINE Rebuilder(const Rebuilding<T>& job, int moduli)
      : job_(job), moduli_(moduli), range_(job.ranges[moduli]) {}

  /// Adds up the words that lie `offset` bytes into each of the recipe's Terms planes.
  template <int Terms>
  LOCKSTEP_INLINE void read(const Recipe& recipe, Index offset) {
    // A GPU needs the loads of several moduli in flight together.
    constexpr int batch = LOCKSTEP_GPU_PASS ? lesser(16 / (parts * Terms), most_moduli<T>) : 1;
    const Planes& planes = job_.planes;
    const Index stride = (Terms == 1 ? 1 : strassen_products) * planes.rows * planes.cols;
    const std::uint8_t* next[Terms];
    LOCKSTEP_UNROLL
    for (int t = 0; t < Terms; ++t) next[t] = planes[recipe.steps[t]] + offset;

    for (int first = 0; first < moduli_; first += batch) {
      Word words[batch][parts][Terms];
      LOCKSTEP_UNROLL
      for (int m = 0; m < batch; ++m) {
        if (first + m >= moduli_) break;
        LOCKSTEP_UNROLL
        for (int w = 0; w < parts * Terms; ++w) {
          const Index plane = (first + m) * parts + w / Terms;
          words[m][w / Terms][w % Terms] = word_at(next[w % Terms] + plane * stride);
        }
      }
      LOCKSTEP_UNROLL
      for (int m = 0; m < batch; ++m) {
        if (first + m >= moduli_) break;
        add(first + m, recipe, words[m]);
      }
    }
  }

  /// The entries are at `row`, row + row_step, and so on. Those outside C are left out.
  LOCKSTEP_INLINE void write(Index row, int row_step, Index col) const {
    const Target<T>& c = job_.c;
    const double col_unit = unit_for(job_.inverse_col_norms[col]);
    const auto left = static_cast<int>(lesser(job_.rows - row, Index{4} * row_step));
    const Index first = job_.strides.offset(row, col);
    const Index step = row_step * job_.strides.row;
    const auto is_wanted = [&](int e) {
      return job_.diagonals.holds(row + Index{e} * row_step, col);
    };
    T old[4] = {};
    double inverse_norms[4] = {};
    LOCKSTEP_UNROLL
    for (int e = 0; e < 4; ++e) {
      if (e * row_step >= left) break;
      if (c.is_read() && is_wanted(e)) old[e] = c.data[first + e * step];
      inverse_norms[e] = job_.inverse_row_norms[row + Index{e} * row_step];
    }
    LOCKSTEP_UNROLL
    for (int e = 0; e < 4; ++e) {
      if (e * row_step >= left) break;
      if (!is_wanted(e)) continue;
      const double unit = col_unit * unit_for(inverse_norms[e]);
      c.data[first + e * step] = fused(c.alpha, value(e, unit), fused(c.beta, old[e], T(0)));
    }
  }

 private:
  static constexpr int parts = parts_of<T>;

  /// A NaN in a line makes all of its results NaN, which takes no native product to find out.
  [[nodiscard]] LOCKSTEP_INLINE double unit_for(double inverse_norm) const {
    return std::isnan(inverse_norm) ? inverse_norm : range_.scaling.unit_for(inverse_norm);
  }

  static LOCKSTEP_INLINE Word word_at(const std::uint8_t* bytes) {
#if LOCKSTEP_GPU_PASS
    return *reinterpret_cast<const Word*>(bytes);
#else
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | Word{bytes[3]} << 24;
#endif
  }

  /// The sum of a complex entry's two residues gives its real part, and their difference the other.
  template <int Terms>
  LOCKSTEP_INLINE void add(int m, const Recipe& recipe, const Word (&words)[parts][Terms]) {
    LOCKSTEP_UNROLL
    for (int part = 0; part < parts; ++part) {
      PackedResidueSums sums(job_.ranges.moduli[m]);
      LOCKSTEP_UNROLL
      for (int t = 0; t < Terms; ++t) {
        const int sign = Terms == 1 ? 1 : recipe.signs[t];
        sums.add(words[0][t], sign);
        if constexpr (is_complex<T>) sums.add(words[1][t], part == 0 ? sign : -sign);
      }
      LOCKSTEP_UNROLL
      for (int e = 0; e < 4; ++e) {
        const std::uint8_t alone = words[0][0] >> 8 * e;
        integers_[e][part].add(parts * Terms == 1 ? alone : sums[e], range_.shares[m][part]);
      }
    }
  }

  [[nodiscard]] LOCKSTEP_INLINE T value(int e, double unit) const {
    const auto re = static_cast<RealOf<T>>(integers_[e][0].reduced(range_) * unit);
    if constexpr (is_complex<T>) {
      return T(re, static_cast<RealOf<T>>(integers_[e][1].reduced(range_) * unit));
    } else {
      return re;
    }
  }

  const Rebuilding<T>& job_;
  int moduli_;
  const Range<T>& range_;
  Wide<Limbs> integers_[4][parts];
};

}  // namespace lockstep::detail::residues
