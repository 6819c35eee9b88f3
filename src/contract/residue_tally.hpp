#pragma once

// What the guard learns of an operand, in one pass. A line is a row of A or a column of B.

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <lockstep/core/detail/bits.hpp>
#include <lockstep/core/detail/index.hpp>
#include <lockstep/dense/detail/contract/scalar.hpp>

namespace lockstep::detail::residues {

/// Of all lines that are not zero, the worst of each figure. Maxima of numbers that are not
/// negative can be taken on their bits, in any order. A line's deficit is the sum of log2(largest /
/// |entry|) over its entries that are not zero.
struct Survey {
  double unevenness = 0;  ///< log2(norm / largest) + deficit / length, and more for unequal parts
  double deficit = 0;
  double zeros = 0;
  double extreme = 0;  ///< 1 for Inf, NaN, a subnormal entry or a norm outside 2^-400 to 2^400

  LOCKSTEP_INLINE void include(const Survey& other) {
    unevenness = std::fmax(unevenness, other.unevenness);
    deficit = std::fmax(deficit, other.deficit);
    zeros = std::fmax(zeros, other.zeros);
    extreme = std::fmax(extreme, other.extreme);
  }
};

/// Sums over some entries of one line. An entry's level is the top half of its bits as a double,
/// which is a little under 2^20 (1023 + log2 |entry|). A complex entry's is its larger part's.
struct Tally {
  static constexpr int levels_per_bit = 1 << 20;

  double squares[2];  ///< of the real parts, and of the imaginary ones
  std::int64_t levels;
  std::uint32_t top_level;
  std::int32_t nonzeros;

  template <class Real>
  LOCKSTEP_INLINE void add(Real entry) {
    add_level(add_part(entry, 0));
  }

  template <class Real>
  LOCKSTEP_INLINE void add(Complex<Real> entry) {
    const std::uint32_t re = add_part(entry.re, 0);
    const std::uint32_t im = add_part(entry.im, 1);
    add_level(re > im ? re : im);
  }

  LOCKSTEP_INLINE void include(const Tally& other) {
    squares[0] += other.squares[0];
    squares[1] += other.squares[1];
    levels += other.levels;
    top_level = other.top_level > top_level ? other.top_level : top_level;
    nonzeros += other.nonzeros;
  }

  // These are for the tally of a whole line.

  [[nodiscard]] LOCKSTEP_INLINE double inverse_norm() const {
    return is_ordinary() ? 1 / std::sqrt(squared_norm()) : 1;
  }

  [[nodiscard]] LOCKSTEP_INLINE Survey survey(Index length) const {
    if (squared_norm() == 0) return {};
    if (!is_ordinary()) return {.extreme = 1};
    const double top = static_cast<double>(top_level) / levels_per_bit - 1023;
    const double deficit =
        static_cast<double>(std::int64_t{top_level} * nonzeros - levels) / levels_per_bit;
    const double norm_bits = std::log2(squared_norm()) / 2;

    // A part far below the other, as in a complex-step derivative, must keep its digits too.
    const double lesser_part = std::fmin(squares[0], squares[1]);
    const double imbalance = lesser_part > 0 ? norm_bits - std::log2(2 * lesser_part) / 2 : 0;
    return {std::fmax(norm_bits - top, 0.0) + deficit / static_cast<double>(length) + imbalance,
            deficit, static_cast<double>(length - nonzeros), 0};
  }

 private:
  [[nodiscard]] LOCKSTEP_INLINE double squared_norm() const { return squares[0] + squares[1]; }

  [[nodiscard]] LOCKSTEP_INLINE bool is_ordinary() const {
    return squared_norm() >= 0x1p-800 && squared_norm() <= 0x1p800;
  }

  /// Returns its level. No square underflows to zero, and a subnormal number spoils the sum, as Inf
  /// and NaN do.
  template <class Real>
  LOCKSTEP_INLINE std::uint32_t add_part(Real number, int part) {
    constexpr double least_normal = std::is_same_v<Real, float> ? 0x1p-126 : 0x1p-1022;
    const double size = std::fabs(static_cast<double>(number));
    if (size != 0) squares[part] += size * size + (size < least_normal ? 0x1p900 : 0x1p-1000);
    return static_cast<std::uint32_t>(bit_cast<std::uint64_t>(size) >> 32);
  }

  LOCKSTEP_INLINE void add_level(std::uint32_t level) {
    levels += level;
    top_level = level > top_level ? level : top_level;
    nonzeros += level != 0 ? 1 : 0;
  }
};

}  // namespace lockstep::detail::residues
