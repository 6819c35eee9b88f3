#pragma once

// From entries to residues: scale, round to an integer, and reduce by each modulus. Strassen's sums
// are formed on the way, where they are exact.

#include <cmath>
#include <cstdint>
#include <utility>

#include "contract/residue_engine.hpp"

namespace lockstep::detail::residues {

/// Holds 4 * Words entries of one line, and under Strassen those of each quadrant.
template <class T, Sums Which, int Words>
class Encoder {
 public:
  /// The entries are at k, k + k_step, and so on. Those outside the operand count as zero.
  LOCKSTEP_INLINE Encoder(const Encoding<T>& job, Index line, Index k, int k_step) {
    LOCKSTEP_UNROLL
    for (int q = 0; q < quadrants; ++q) {
      const bool far_lines = (Which == Sums::of_b ? q / 2 : q % 2) != 0;
      const bool far_along = (Which == Sums::of_b ? q % 2 : q / 2) != 0;
      read(job, line + (far_lines ? job.planes.rows : 0), k + (far_along ? job.planes.cols : 0),
           k_step, integers_[q]);
    }
  }

  /// Calls store(words) for each plane in turn.
  template <class Store>
  LOCKSTEP_INLINE void write(const Basis& basis, Store& store) const {
    for (int m = 0; m < basis.count; ++m) {
      const Modulus& modulus = basis.moduli[m];
      LOCKSTEP_UNROLL
      for (int channel = 0; channel < parts; ++channel) {
        Residues residues = {};
        LOCKSTEP_UNROLL
        for (int q = 0; q < quadrants; ++q) {
          LOCKSTEP_UNROLL
          for (int e = 0; e < entries; ++e) {
            const Word residue = modulus.reduce_short(congruent(modulus, integers_[q][e], channel));
            residues[q][e / 4] += residue << 8 * (e % 4);
          }
        }
        store_steps(modulus, residues, store, std::make_integer_sequence<int, steps>{});
      }
    }
  }

 private:
  static constexpr int parts = parts_of<T>;
  static constexpr int entries = 4 * Words;
  static constexpr int quadrants = Which == Sums::none ? 1 : 4;
  static constexpr int steps = Which == Sums::none ? 1 : strassen_products;
  using Integer = std::uint64_t[parts];  // each part plus 2^63, so that no byte has a sign
  using Residues = Word[quadrants][Words];

  /// A step's sum of quadrants, as constants that a GPU can use.
  template <int Step>
  struct SumOf {
    static constexpr Quadrants sum = Which == Sums::none   ? Quadrants{{{0, 0, 1}}}
                                     : Which == Sums::of_a ? strassen_steps[Step].a
                                                           : strassen_steps[Step].b;
    static constexpr int first = sum.parts[0].number();
    static constexpr int second = sum.parts[1].number();
    static constexpr int sign = sum.parts[1].sign;
  };

  static LOCKSTEP_INLINE std::uint64_t offset_integer(double scaled) {
    return static_cast<std::uint64_t>(std::llrint(scaled)) ^ std::uint64_t{1} << 63;
  }

  static LOCKSTEP_INLINE void read(const Encoding<T>& job, Index line, Index k, int k_step,
                                   Integer (&integers)[entries]) {
    const Lines<T>& lines = job.lines;
    const bool inside = line < lines.count;
    const double scale = job.basis.scale_for(inside ? lines.inverse_norms[line] : 1);
    const auto left =
        static_cast<int>(inside ? lesser(lines.length - k, Index{entries} * k_step) : 0);
    Index offset = lines.strides.offset(line, k);
    LOCKSTEP_UNROLL
    for (int e = 0; e < entries; ++e, offset += k_step * lines.strides.col) {
      const T entry = conjugate_if(lines.conjugated, e * k_step < left ? lines.data[offset] : T(0));
      if constexpr (is_complex<T>) {
        integers[e][0] = offset_integer(scale * entry.re);
        integers[e][1] = offset_integer(scale * entry.im);
      } else {
        integers[e][0] = offset_integer(scale * entry);
      }
    }
  }

  static LOCKSTEP_INLINE Word congruent(const Modulus& modulus, const Integer& integer,
                                        int channel) {
    const Word re = modulus.congruent(integer[0], 0);
    if constexpr (is_complex<T>) {
      const Word im = modulus.congruent(integer[1], 1);
      return channel == 0 ? re + im : re + modulus.large_zero - im;
    }
    return re;
  }

  template <class Store, int... Step>
  static LOCKSTEP_INLINE void store_steps(const Modulus& modulus, const Residues& residues,
                                          Store& store, std::integer_sequence<int, Step...>) {
    (store_sum<SumOf<Step>>(modulus, residues, store), ...);
  }

  template <class Sum, class Store>
  static LOCKSTEP_INLINE void store_sum(const Modulus& modulus, const Residues& residues,
                                        Store& store) {
    Word words[Words];
    LOCKSTEP_UNROLL
    for (int w = 0; w < Words; ++w) {
      const Word first = residues[Sum::first][w];
      const Word second = residues[Sum::second][w];
      words[w] = Sum::sign == 0  ? first
                 : Sum::sign > 0 ? modulus.add(first, second)
                                 : modulus.subtract(first, second);
    }
    store(words);
  }

  Integer integers_[quadrants][entries];
};

}  // namespace lockstep::detail::residues
