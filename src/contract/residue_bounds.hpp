#pragma once

// How many moduli keep the accuracy contract. docs/reference/accuracy.md has the proofs. A line is
// a row of A or a column of B, and a choice is a number of moduli, counted from the fewest.

#include <cmath>
#include <cstdint>

#include <lockstep/core/detail/index.hpp>
#include "contract/residue_basis.hpp"

namespace lockstep::detail::residues {

inline constexpr int most_choices = most_moduli<float> - fewest_moduli<float> + 1;

/// What a scalar type has to choose from. A choice of `count` means that none will do.
struct Choices {
  int fewest;
  int count;
  /// A product with a permutation is to be exact, but no bound on an entry keeps the digits of its
  /// smaller part. So a complex entry of C with one term is computed natively.
  int fewest_terms;
  double roundoff;
  Scaling scalings[most_choices];

  template <class T>
  static Choices of() {
    Choices choices{fewest_moduli<T>, 0, parts_of<T>, is_single<T> ? 0x1p-24 : 0x1p-53, {}};
    for (const Range<T>& range : ranges_of<T>().from_fewest) {
      choices.scalings[choices.count++] = range.scaling;
    }
    return choices;
  }
};

/// For the guard: of all ordinary lines that are not zero, the worst of each figure. Maxima of
/// numbers that are not negative can be taken on their bits, in any order. A line's deficit is the
/// sum of log2(largest / |entry|) over its entries that are not zero.
struct Survey {
  double unevenness = 0;  ///< log2(norm / largest) + deficit / length, and more for unequal parts
  double deficit = 0;
  double zeros = 0;
  double extreme = 0;  ///< 1 if a line holds Inf, or has a norm outside 2^-400 to 2^400

  LOCKSTEP_INLINE void include(const Survey& other) {
    unevenness = std::fmax(unevenness, other.unevenness);
    deficit = std::fmax(deficit, other.deficit);
    zeros = std::fmax(zeros, other.zeros);
    extreme = std::fmax(extreme, other.extreme);
  }
};

/// The guard: the least choice that suits any two ordinary lines, by their geometric means.
LOCKSTEP_INLINE int choice_for_all(const Choices& choices, const Survey& a, const Survey& b,
                                   Index length) {
  // Any row and column have at least `shared` products that are not zero, and the mean of those is
  // at least their geometric mean.
  const auto all = static_cast<double>(length);
  const double shared = all - a.zeros - b.zeros;
  if (shared < choices.fewest_terms) return choices.count;
  const double spread_bits = a.unevenness + b.unevenness +
                             (a.deficit + b.deficit) * (1 / shared - 1 / all) - std::log2(shared);

  // Rounding the scaled operands costs an entry of C at most allowance * sqrt(k) units of roundoff.
  // The limit for few terms keeps products of integers, and those with a permutation, exact. A
  // scale can be half of what would fit.
  const double allowance = std::fmin(3.0, std::sqrt(shared));
  const double norm = 2 * std::exp2(std::fmax(spread_bits, 0.0)) / (allowance * choices.roundoff);
  int choice = 0;
  while (choice < choices.count && choices.scalings[choice].norm < norm) ++choice;
  return choice;
}

/// For the certificate: one line's figures, as shares of its norm. The size of a complex entry is
/// that of its larger part. A line that is not ordinary has the outline of a line of zeros.
struct alignas(16) Outline {
  static constexpr int steps = 255;

  float sum = 0;      ///< of the sizes
  float largest = 1;  ///< at least any size
  float step = 0;     ///< largest / steps, and less for unequal parts
  std::int32_t nonzeros = 0;
  std::int32_t first = 0;  ///< all entries outside of these are zero
  std::int32_t end = 0;
  float units[most_choices] = {};  ///< what 1 stands for once the line is scaled, over the roundoff

  [[nodiscard]] LOCKSTEP_INLINE double steps_per_unit(double inverse_norm) const {
    return inverse_norm * (static_cast<float>(steps) / largest);
  }
};

/// A sum of products of steps in one byte, rounded down to three bits after the first.
struct LowerBound {
  static constexpr Word largest_sum = 0x7fffff80;  ///< below 2^31, and exact as a float

  std::uint8_t code;

  static LOCKSTEP_INLINE LowerBound of(Word sum) {
    // Clearing bits first keeps the conversion from rounding up.
    const Word kept = sum < 1 << 24 ? sum : sum < largest_sum ? sum & ~Word{127} : largest_sum;
    const Word level = bit_cast<Word>(static_cast<float>(kept)) >> 20;
    return {static_cast<std::uint8_t>(sum == 0 ? 0 : level - level_of_zero)};
  }

  [[nodiscard]] LOCKSTEP_INLINE float value() const {
    return code == 0 ? 0 : bit_cast<float>((code + level_of_zero) << 20);
  }

 private:
  static constexpr Word level_of_zero = (127 << 3) - 1;
};

/// The certificate for one entry of C, whose lines' steps have this product. The entry may be off
/// by `allowance` units of roundoff, and by no more than one for each of its terms.
class EntryBound {
 public:
  LOCKSTEP_INLINE EntryBound(const Outline& a, const Outline& b, LowerBound product,
                             float allowance)
      : a_(a), b_(b) {
    const std::int32_t overlap =
        (a.end < b.end ? a.end : b.end) - (a.first > b.first ? a.first : b.first);
    const std::int32_t nonzeros = a.nonzeros < b.nonzeros ? a.nonzeros : b.nonzeros;
    const auto terms = static_cast<float>(overlap < 0          ? 0
                                          : overlap < nonzeros ? overlap
                                                               : nonzeros);

    // Rounding moves an entry by at most half a unit, which the other line's entry multiplies.
    constexpr float half_with_margin = 0.505F;
    of_a_ = half_with_margin * std::fmin(a.sum, terms * a.largest);
    of_b_ = half_with_margin * std::fmin(b.sum, terms * b.largest);
    allowed_ = std::fmin(terms, allowance) * product.value() * a.step * b.step;
  }

  /// The least of so many choices that suits the entry.
  [[nodiscard]] LOCKSTEP_INLINE int choice(int choices) const {
    LOCKSTEP_UNROLL
    for (int c = 0; c < most_choices; ++c) {
      if (c == choices || error(c) <= allowed_) return c;
    }
    return most_choices;
  }

  /// How many times too large the error may be with the fewest moduli.
  [[nodiscard]] LOCKSTEP_INLINE float excess() const {
    return error(0) == 0 ? 0 : allowed_ > 0 ? error(0) / allowed_ : INFINITY;
  }

 private:
  [[nodiscard]] LOCKSTEP_INLINE float error(int choice) const {
    return of_a_ * b_.units[choice] + of_b_ * a_.units[choice];
  }

  const Outline& a_;
  const Outline& b_;
  float of_a_;
  float of_b_;
  float allowed_;
};

LOCKSTEP_INLINE float allowance_for(Index length) {
  return 3 * std::sqrt(static_cast<float>(length));
}

}  // namespace lockstep::detail::residues
