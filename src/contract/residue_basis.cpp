#include "contract/residue_basis.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <span>

namespace lockstep::detail::residues {
namespace {

__extension__ using Integer128 = __int128;

// Each is the largest that fits a byte and is coprime to those before it.
constexpr Word real_moduli[most_moduli(1)] = {256, 255, 253, 251, 247, 241, 239, 233,
                                              229, 227, 223, 217, 211, 199, 197, 193};
// The same among odd numbers with a square root of -1, whose prime factors are all 1 modulo 4.
constexpr Word complex_moduli[most_moduli(2)] = {241, 233, 229, 221, 205, 197, 193, 181, 173,
                                                 157, 149, 137, 113, 109, 101, 97,  89};

/// Leaves room for the rounding of a line's norm, and of each of its entries.
constexpr double norm_margin = 1 - 0x1p-7;

template <class Test>
Word first_that(const Test& test) {
  Word x = 1;
  while (!test(x)) ++x;
  return x;
}

/// Limbs below the top one are as near to zero as they can be.
void split_into_limbs(Integer128 x, int count, std::span<double> limbs) {
  constexpr Integer128 radix = Integer128{1} << limb_bits;
  for (int l = 0; l < count; ++l) {
    const Integer128 carry = l + 1 < count ? (x + radix / 2) >> limb_bits : 0;
    limbs[l] = static_cast<double>(x - carry * radix);
    x = carry;
  }
}

Modulus::Weights weights_for(Word factor, Word p) {
  Modulus::Weights weights{};
  Word weight = factor;
  for (int byte = 0; byte < 8; ++byte, weight = weight * 256 % p) {
    weights.of_bytes[byte / 4] |= weight << 8 * (byte % 4);
  }
  weights.of_offset = p - static_cast<Word>((std::uint64_t{1} << 63) % p * factor % p);
  return weights;
}

Modulus modulus_for(Word p, int parts, Integer128 range, int limbs) {
  const auto reciprocal = [p](Word shift) {
    return static_cast<Word>(((std::uint64_t{1} << (32 + shift)) + p - 1) / p);
  };
  Modulus modulus{};
  modulus.value = p;
  modulus.reciprocal = reciprocal(0);
  modulus.fine_shift = std::bit_width(p - 1) - 1;
  modulus.fine_reciprocal = reciprocal(modulus.fine_shift);
  modulus.large_zero = ((1 << 19) / p + 1) * p;

  const Integer128 others = range / p;
  for (int part = 0; part < parts; ++part) {
    const Word factor = part == 0 ? 1 : first_that([p](Word r) { return r * r % p == p - 1; });
    modulus.weights[part] = weights_for(factor, p);

    // A complex entry's two residues hold each part twice.
    const Word carried = static_cast<Word>(others % p) * factor * parts;
    const Integer128 share = others * first_that([&](Word x) { return x * carried % p == 1; });
    split_into_limbs(2 * share > range ? share - range : share, limbs, modulus.shares[part]);
  }
  return modulus;
}

Basis make_basis(std::span<const Word> moduli, int parts) {
  Integer128 range = 1;
  for (const Word p : moduli) range *= p;
  const auto rough_range = static_cast<double>(range);

  Basis basis{};
  basis.limbs = std::ilogb(rough_range) / limb_bits + 1;
  split_into_limbs(range, basis.limbs, basis.range);
  basis.inverse_range = 1 / rough_range;
  basis.norm = norm_margin * std::sqrt(rough_range / 2);
  for (const Word p : moduli) {
    basis.moduli[basis.count++] = modulus_for(p, parts, range, basis.limbs);
  }
  return basis;
}

template <std::size_t Most>
std::array<Basis, Most> make_bases(const Word (&moduli)[Most], int parts) {
  std::array<Basis, Most> bases{};
  for (std::size_t b = 0; b < Most; ++b) bases[b] = make_basis({moduli, b + 1}, parts);
  return bases;
}

}  // namespace

const Basis& basis_of(int parts, int count) {
  static const auto real = make_bases(real_moduli, 1);
  static const auto complex = make_bases(complex_moduli, 2);
  return parts == 1 ? real.at(count - 1) : complex.at(count - 1);
}

}  // namespace lockstep::detail::residues
