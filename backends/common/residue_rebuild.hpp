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
  LOCKSTEP_INLINE explicit PackedResidueSums(const Modulus& modulus)
      : even_(modulus.value * 0x40004), odd_(even_) {}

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
  LOCKSTEP_INLINE void add(double times, const double (&other)[most_limbs]) {
    LOCKSTEP_UNROLL
    for (int l = 0; l < Limbs; ++l) limbs_[l] += times * other[l];
  }

  /// The congruent integer that is nearest to zero. It is exact if a double can hold it.
  [[nodiscard]] LOCKSTEP_INLINE double reduced(const Basis& basis) const {
    Wide rest = *this;
    rest.add(-nearest(value() * basis.inverse_range), basis.range);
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

/// Holds the four entries of C whose residues share a word. Limbs is at least the basis's.
template <class T, int Limbs>
class Rebuilder {
 public:
  /// Adds up the words that lie `offset` bytes into each of the recipe's Terms planes.
  template <int Terms>
  LOCKSTEP_INLINE void read(const Rebuilding<T>& job, const Recipe& recipe, Index offset) {
    // A GPU needs the loads of several moduli in flight together.
    constexpr int batch = LOCKSTEP_GPU_PASS ? 16 / (parts * Terms) : 1;
    const Basis& basis = job.basis;
    const Index stride = (Terms == 1 ? 1 : strassen_products) * job.planes.rows * job.planes.cols;
    const std::uint8_t* next[Terms];
    LOCKSTEP_UNROLL
    for (int t = 0; t < Terms; ++t) next[t] = job.planes[recipe.steps[t]] + offset;

    for (int first = 0; first < basis.count; first += batch) {
      Word words[batch][parts][Terms];
      LOCKSTEP_UNROLL
      for (int m = 0; m < batch; ++m) {
        if (first + m >= basis.count) break;
        LOCKSTEP_UNROLL
        for (int w = 0; w < parts * Terms; ++w) {
          const Index plane = (first + m) * parts + w / Terms;
          words[m][w / Terms][w % Terms] = word_at(next[w % Terms] + plane * stride);
        }
      }
      LOCKSTEP_UNROLL
      for (int m = 0; m < batch; ++m) {
        if (first + m >= basis.count) break;
        add(basis.moduli[first + m], recipe, words[m]);
      }
    }
  }

  /// The entries are at `row`, row + row_step, and so on. Those outside C are left out.
  LOCKSTEP_INLINE void write(const Rebuilding<T>& job, Index row, int row_step, Index col) const {
    const double col_unit = job.basis.unit_for(job.inverse_col_norms[col]);
    const auto left = static_cast<int>(lesser(job.rows - row, Index{4} * row_step));
    const Index first = job.strides.offset(row, col);
    const Index step = row_step * job.strides.row;
    T kept[4] = {};
    double inverse_norms[4] = {};
    LOCKSTEP_UNROLL
    for (int e = 0; e < 4; ++e) {
      if (e * row_step >= left) break;
      kept[e] = job.c.kept(first + e * step);
      inverse_norms[e] = job.inverse_row_norms[row + Index{e} * row_step];
    }
    LOCKSTEP_UNROLL
    for (int e = 0; e < 4; ++e) {
      if (e * row_step >= left) break;
      const double unit = col_unit * job.basis.unit_for(inverse_norms[e]);
      job.c.data[first + e * step] = scaled(job.c.alpha, value(job.basis, e, unit)) + kept[e];
    }
  }

 private:
  static constexpr int parts = parts_of<T>;

  static LOCKSTEP_INLINE Word word_at(const std::uint8_t* bytes) {
#if LOCKSTEP_GPU_PASS
    return *reinterpret_cast<const Word*>(bytes);
#else
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | Word{bytes[3]} << 24;
#endif
  }

  /// The sum of a complex entry's two residues gives its real part, and their difference the other.
  template <int Terms>
  LOCKSTEP_INLINE void add(const Modulus& modulus, const Recipe& recipe,
                           const Word (&words)[parts][Terms]) {
    LOCKSTEP_UNROLL
    for (int part = 0; part < parts; ++part) {
      PackedResidueSums sums(modulus);
      LOCKSTEP_UNROLL
      for (int t = 0; t < Terms; ++t) {
        const int sign = Terms == 1 ? 1 : recipe.signs[t];
        sums.add(words[0][t], sign);
        if constexpr (is_complex<T>) sums.add(words[1][t], part == 0 ? sign : -sign);
      }
      LOCKSTEP_UNROLL
      for (int e = 0; e < 4; ++e) {
        const std::uint8_t alone = words[0][0] >> 8 * e;
        integers_[e][part].add(parts * Terms == 1 ? alone : sums[e], modulus.shares[part]);
      }
    }
  }

  [[nodiscard]] LOCKSTEP_INLINE T value(const Basis& basis, int e, double unit) const {
    const auto re = static_cast<RealOf<T>>(integers_[e][0].reduced(basis) * unit);
    if constexpr (is_complex<T>) {
      return T(re, static_cast<RealOf<T>>(integers_[e][1].reduced(basis) * unit));
    } else {
      return re;
    }
  }

  Wide<Limbs> integers_[4][parts];
};

}  // namespace lockstep::detail::residues
