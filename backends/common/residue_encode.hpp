#pragma once

// From entries to residues: scale, round to an integer, and reduce by each modulus. Strassen's sums
// are formed on the way, where they are exact.

#include <cmath>
#include <cstdint>
#include <utility>

#include "common/residue_tally.hpp"
#include "contract/residue_engine.hpp"

namespace lockstep::detail::residues {

/// A few entries of one line, at k, k + k_step, and so on. Those outside the operand are zero.
template <class T, int Count>
class Stretch {
 public:
  LOCKSTEP_INLINE void load(const Lines<T>& lines, Index line, Index k, int k_step) {
    const bool inside = line < lines.count;
    inverse_norm_ = inside ? lines.inverse_norms[line] : 0;
    const auto left =
        static_cast<int>(inside ? lesser(lines.length - k, Index{Count} * k_step) : 0);
    Index offset = lines.strides.offset(line, k);
    LOCKSTEP_UNROLL
    for (int e = 0; e < Count; ++e, offset += k_step * lines.strides.col) {
      entries_[e] = widened(e * k_step < left ? lines.data[offset] : T(0));
    }
  }

  LOCKSTEP_INLINE void balance(const Lines<T>& lines, Index k, int k_step) {
    LOCKSTEP_UNROLL
    for (int e = 0; e < Count; ++e, k += k_step) {
      entries_[e] = times(lines.weights[lesser(k, lines.length - 1)], entries_[e]);
    }
  }

  [[nodiscard]] LOCKSTEP_INLINE double inverse_norm() const { return inverse_norm_; }

  /// A line that is not ordinary counts as zero.
  [[nodiscard]] LOCKSTEP_INLINE Widened<T> scaled_entry(int e, double scale) const {
    return inverse_norm_ > 0 ? times(scale, entries_[e]) : Widened<T>(0);
  }

 private:
  Widened<T> entries_[Count];
  double inverse_norm_;
};

/// Holds 4 * Words entries of one line, and under Strassen those of each quadrant.
template <class T, Sums Which, int Words>
class Encoder {
 public:
  static constexpr int steps = Which == Sums::none ? 1 : strassen_products;

  static LOCKSTEP_INLINE bool is_needed(const Decision& decision) { return decision.moduli > 0; }

  LOCKSTEP_INLINE Encoder(const Encoding<T>& job, Index line, Index k, int k_step) {
    const Decision& decision = *job.decision;
    Stretch<T, entries> stretches[quadrants];
    const auto first_k = [&](int q) {
      return k + (Which == Sums::of_b ? q % 2 : q / 2) * job.planes.cols;
    };
    LOCKSTEP_UNROLL
    for (int q = 0; q < quadrants; ++q) {
      const Index far_lines = (Which == Sums::of_b ? q / 2 : q % 2) * job.planes.rows;
      stretches[q].load(job.lines, line + far_lines, first_k(q), k_step);
    }
    LOCKSTEP_UNROLL
    for (int q = 0; q < quadrants; ++q) {
      if (decision.is_balanced) stretches[q].balance(job.lines, first_k(q), k_step);
      round(q, stretches[q], decision.scaling, job.lines.conjugated);
    }
  }

  /// Bit s is set if the sum of step s may have an entry that is not zero.
  [[nodiscard]] LOCKSTEP_INLINE unsigned nonzero_steps() const {
    return steps_of_nonzero_quadrants(std::make_integer_sequence<int, steps>{});
  }

  /// Calls store(words) for each plane in turn.
  template <class Store>
  LOCKSTEP_INLINE void write(const Encoding<T>& job, Store& store) const {
    const int moduli = job.decision->moduli;
    for (int m = 0; m < moduli; ++m) {
      const Modulus& modulus = job.basis.moduli[m];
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
    static constexpr unsigned quadrants = 1U << first | (sign != 0 ? 1U << second : 0);
  };

  LOCKSTEP_INLINE void round(int q, const Stretch<T, entries>& stretch, const Scaling& scaling,
                             bool conjugated) {
    const double scale = scaling.scale_for(stretch.inverse_norm());
    std::uint64_t all_bits = 0;
    const auto offset_integer = [&](double part) {
      const auto integer = static_cast<std::uint64_t>(std::llrint(part));
      all_bits |= integer;
      return integer ^ std::uint64_t{1} << 63;
    };
    LOCKSTEP_UNROLL
    for (int e = 0; e < entries; ++e) {
      const Widened<T> entry = conjugate_if(conjugated, stretch.scaled_entry(e, scale));
      if constexpr (is_complex<T>) {
        integers_[q][e][0] = offset_integer(entry.re);
        integers_[q][e][1] = offset_integer(entry.im);
      } else {
        integers_[q][e][0] = offset_integer(entry);
      }
    }
    nonzero_quadrants_ |= all_bits != 0 ? 1U << q : 0;
  }

  template <int... Step>
  [[nodiscard]] LOCKSTEP_INLINE unsigned steps_of_nonzero_quadrants(
      std::integer_sequence<int, Step...> /*steps*/) const {
    return (((nonzero_quadrants_ & SumOf<Step>::quadrants) != 0 ? 1U << Step : 0) | ...);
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
  unsigned nonzero_quadrants_ = 0;
};

/// Writes the one plane of the certificate: each entry's size in steps of its line, rounded down.
template <class T, int Words>
class SizeEncoder {
 public:
  static constexpr int steps = 0;  // its planes are multiplied whole

  static LOCKSTEP_INLINE bool is_needed(const Decision& decision) {
    return decision.certificates > 0;
  }

  LOCKSTEP_INLINE SizeEncoder(const Encoding<T>& job, Index line, Index k, int k_step) {
    const Lines<T>& lines = job.lines;
    Stretch<T, 4 * Words> stretch;
    stretch.load(lines, line, k, k_step);
    const double scale =
        line < lines.count ? lines.outlines[line].steps_per_unit(stretch.inverse_norm()) : 0;
    if (job.decision->is_balanced) stretch.balance(lines, k, k_step);
    LOCKSTEP_UNROLL
    for (int e = 0; e < 4 * Words; ++e) {
      words_[e / 4] += static_cast<Word>(size_of(stretch.scaled_entry(e, scale))) << 8 * (e % 4);
    }
  }

  template <class Store>
  LOCKSTEP_INLINE void write(const Encoding<T>& /*job*/, Store& store) const {
    store(words_);
  }

 private:
  Word words_[Words] = {};
};

}  // namespace lockstep::detail::residues
