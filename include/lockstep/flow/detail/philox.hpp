#pragma once

// Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (2011).

#include <cstdint>
#include <limits>

#include <lockstep/flow/detail/memory.hpp>
#include <lockstep/flow/detail/term.hpp>

namespace lockstep::detail {

template <class Word>
LOCKSTEP_FLAT Word high_product(Word a, std::uint32_t b) {
  if constexpr (width_of<Word> > 1 && !LOCKSTEP_GPU_PASS) {
    // Even and odd lanes in turn, so that the 64-bit products need no wider register.
    using Pairs = Lanes<std::uint64_t, LaneGroup<std::uint64_t, Word::width / 2>>;
    const auto pairs = Pairs::of(bit_cast<typename Pairs::Values>(a.values));
    const auto times_b = [&](Pairs x) {
      return Pairs::of(product_of_low_halves(x.values, Pairs(b).values));
    };
    const Pairs highs = times_b(pairs) >> 32U | (times_b(pairs >> 32U) & 0xFFFF'FFFF'0000'0000);
    return Word::of(bit_cast<typename Word::Values>(highs.values));
  } else {
    return Word(Like<Word, std::uint64_t>(a) * b >> 32U);
  }
}

template <class Word>
LOCKSTEP_FLAT Kokkos::Array<Word, 4> philox(Kokkos::Array<Word, 4> x, std::uint64_t key) {
  if constexpr (width_of<Word> == traced) {
    const Term block =
        Term::of("random", x[0].values, x[2].values, Word(static_cast<std::uint32_t>(key)).values);
    for (int i = 0; i < 4; ++i) x[i].values = Term::of("word", block, Word(unsigned(i)).values);
  } else {
    constexpr std::uint32_t first = 0xD251'1F53;
    constexpr std::uint32_t second = 0xCD9E'8D57;
    auto key_low = static_cast<std::uint32_t>(key);
    auto key_high = static_cast<std::uint32_t>(key >> 32);
    LOCKSTEP_UNROLL
    for (int round = 0; round < 10; ++round) {
      const Word next[] = {high_product(x[2], second) ^ x[1] ^ key_low, x[2] * second,
                           high_product(x[0], first) ^ x[3] ^ key_high, x[0] * first};
      for (int i = 0; i < 4; ++i) overwrite(x[i], next[i]);
      key_low += 0x9E37'79B9;
      key_high += 0xBB67'AE85;
    }
  }
  return x;
}

template <class Real, class Bits>
LOCKSTEP_FLAT Real with_bits(const Bits& bits) {
  if constexpr (is_lanes<Real>) return Real::of(bit_cast<typename Real::Values>(bits.values));
  if constexpr (!is_lanes<Real>) return bit_cast<Real>(bits);
}

/// The words become the fraction of a number from 1 to 2, which is then lowered without rounding to
/// an odd multiple of half an epsilon. So it is never 0 or 1.
template <class Real, class Word>
LOCKSTEP_FLAT Real unit_interval(Word high, Word low) {
  constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  if constexpr (width_of<Word> == traced) {
    return Real::of(Term::of("uniform", high.values));
  } else if constexpr (fraction_bits == 23) {
    return with_bits<Real>(high >> 9U | 0x3F80'0000U) - (1 - 0x1p-24F);
  } else {
    using Bits = Like<Real, std::uint64_t>;
    return with_bits<Real>(Bits(high) << 20U | Bits(low >> 12U) | 0x3FF0'0000'0000'0000U) -
           (1 - 0x1p-53);
  }
}

template <class Real, class Word>
LOCKSTEP_FLAT Kokkos::Array<Real, 2> uniform_pair(std::uint64_t seed, Word low, Word high,
                                                  Word draw) {
  const auto words = philox<Word>({{low, high, draw, Word(0U)}}, seed);
  return {{unit_interval<Real>(words[0], words[1]), unit_interval<Real>(words[2], words[3])}};
}

}  // namespace lockstep::detail
