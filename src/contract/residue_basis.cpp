#include "contract/residue_basis.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace lockstep::detail::residues {
namespace {

__extension__ using Integer128 = __int128;

// Each is the largest that fits a byte and is coprime to those before it.
constexpr Word real_moduli[] = {256, 255, 253, 251, 247, 241, 239, 233,
                                229, 227, 223, 217, 211, 199, 197, 193};
// The same among odd numbers with a square root of -1, whose prime factors are all 1 modulo 4.
constexpr Word complex_moduli[] = {241, 233, 229, 221, 205, 197, 193, 181, 173,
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

/// What a part is multiplied by: 1, or the square root of -1.
Word factor_of(int part, Word p) {
  return part == 0 ? 1 : first_that([p](Word r) { return r * r % p == p - 1; });
}

Modulus modulus_for(Word p, int parts) {
  const auto reciprocal = [p](Word shift) {
    return static_cast<Word>(((std::uint64_t{1} << (32 + shift)) + p - 1) / p);
  };
  Modulus modulus{};
  modulus.value = p;
  modulus.reciprocal = reciprocal(0);
  modulus.fine_shift = std::bit_width(p - 1) - 1;
  modulus.fine_reciprocal = reciprocal(modulus.fine_shift);
  modulus.large_zero = ((1 << 19) / p + 1) * p;
  for (int part = 0; part < parts; ++part) {
    modulus.weights[part] = weights_for(factor_of(part, p), p);
  }
  return modulus;
}

Basis make_basis(std::span<const Word> moduli, int parts) {
  Basis basis{};
  std::ranges::transform(moduli, basis.moduli, [parts](Word p) { return modulus_for(p, parts); });
  return basis;
}

template <class T>
Range<T> make_range(std::span<const Word> moduli) {
  Integer128 size = 1;
  for (const Word p : moduli) size *= p;
  const auto rough_size = static_cast<double>(size);

  Range<T> range{};
  range.scaling = {norm_margin * std::sqrt(rough_size / 2)};
  range.limbs = std::ilogb(rough_size) / limb_bits + 1;
  split_into_limbs(size, range.limbs, range.size);
  range.inverse_size = 1 / rough_size;
  for (std::size_t m = 0; m < moduli.size(); ++m) {
    const Word p = moduli[m];
    const Integer128 others = size / p;
    for (int part = 0; part < parts_of<T>; ++part) {
      // A complex entry's two residues hold each part twice.
      const Word carried = static_cast<Word>(others % p) * factor_of(part, p) * parts_of<T>;
      const Integer128 share = others * first_that([&](Word x) { return x * carried % p == 1; });
      split_into_limbs(2 * share > size ? share - size : share, range.limbs, range.shares[m][part]);
    }
  }
  return range;
}

}  // namespace

const Basis& basis_of(int parts) {
  static const Basis real = make_basis(real_moduli, 1);
  static const Basis complex = make_basis(complex_moduli, 2);
  return parts == 1 ? real : complex;
}

template <class T>
const Ranges<T>& ranges_of() {
  static const Ranges<T> all = [] {
    Ranges<T> ranges{};
    std::copy_n(is_complex<T> ? complex_moduli : real_moduli, most_moduli<T>, ranges.moduli);
    std::size_t count = fewest_moduli<T>;
    for (Range<T>& range : ranges.from_fewest) range = make_range<T>({ranges.moduli, count++});
    return ranges;
  }();
  return all;
}

#define LOCKSTEP_INSTANTIATE(T) template const Ranges<T>& ranges_of<T>();
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::residues
