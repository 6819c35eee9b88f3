// The search for the nonce of Bitcoin's first block, by double SHA-256. No branch depends on the
// data, so it is the control: any gain from flattening is that of SIMD lanes alone.

#include <cmath>
#include <cstdint>

#include "classics/strategies.hpp"

namespace lockstep::perf {
namespace sha256 {

using Word = std::uint32_t;

constexpr Word known_nonce = 2083236893;

/// FIPS 180-4 takes its constants from the fractions of the roots of the primes.
template <int Count>
Kokkos::Array<Word, Count> root_fractions(int root) {
  Kokkos::Array<Word, Count> words;
  for (int candidate = 2, found = 0; found < Count; ++candidate) {
    int divisor = 2;
    while (candidate % divisor != 0) ++divisor;
    if (divisor < candidate) continue;
    const double value = root == 2 ? std::sqrt(candidate) : std::cbrt(candidate);
    words[found++] = static_cast<Word>((value - std::floor(value)) * 0x1p32);
  }
  return words;
}

template <class U>
KOKKOS_INLINE_FUNCTION U rotated(const U& x, Word by) {
  return x >> by | x << (32 - by);
}

template <class U>
KOKKOS_INLINE_FUNCTION U byte_swapped(const U& x) {
  return (rotated(x, 8) & 0xFF00FF00U) | (rotated(x, 24) & 0x00FF00FFU);
}

struct Hash {
  Kokkos::Array<Word, 64> constants = root_fractions<64>(3);
  Kokkos::Array<Word, 8> start = root_fractions<8>(2);
  Kokkos::Array<Word, 8> after_first_block = start;  ///< which does not hold the nonce

  Hash() {
    // The version, no previous block, and all but the last word of the Merkle root.
    Word block[16] = {0x01000000, 0,          0,          0,          0,          0,
                      0,          0,          0,          0x3BA3EDFD, 0x7A7B12B2, 0x7AC72C3E,
                      0x67768F61, 0x7FC81BC3, 0x888A5132, 0x3A9FB8AA};
    after_first_block = compress(start, block);
  }

  template <class U>
  [[nodiscard]] KOKKOS_FUNCTION Kokkos::Array<U, 8> compress(const Kokkos::Array<Word, 8>& before,
                                                             U (&w)[16]) const {
    Kokkos::Array<U, 8> s;
    for (int i = 0; i < 8; ++i) s[i] = U(before[i]);
    for (int first = 0; first < 64; first += 16) {
      LOCKSTEP_UNROLL
      for (int i = 0; i < 16; ++i) {
        const auto at = [&](int letter) -> U& { return s[(letter + 16 - i) % 8]; };
        const U a = at(0);
        const U e = at(4);
        const U carried = at(7) + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) +
                          ((e & at(5)) ^ (~e & at(6))) + w[i] + constants[first + i];
        at(3) += carried;
        at(7) = carried + (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) +
                ((a & at(1)) ^ (a & at(2)) ^ (at(1) & at(2)));
        const U early = w[(i + 1) % 16];
        const U late = w[(i + 14) % 16];
        w[i] += (rotated(early, 7) ^ rotated(early, 18) ^ early >> 3U) + w[(i + 9) % 16] +
                (rotated(late, 17) ^ rotated(late, 19) ^ late >> 10U);
      }
    }
    for (int i = 0; i < 8; ++i) s[i] += before[i];
    return s;
  }

  /// The two leading words of the block's hash, as Bitcoin reads it.
  template <class Flow, class U>
  KOKKOS_FUNCTION Kokkos::Array<U, 2> operator()(Flow /*flow*/, U nonce) const {
    U w[16];
    for (U& word : w) word = U(0U);
    w[0] = U(0x4B1E5E4AU);
    w[1] = U(byte_swapped(1231006505U));  // the time
    w[2] = U(byte_swapped(0x1D00FFFFU));  // the target
    w[3] = byte_swapped(nonce);
    w[4] = U(1U << 31);
    w[15] = U(640U);
    const Kokkos::Array<U, 8> once = compress(after_first_block, w);
    for (int i = 0; i < 16; ++i) w[i] = i < 8 ? once[i] : U(0U);
    w[8] = U(1U << 31);
    w[15] = U(256U);
    const Kokkos::Array<U, 8> twice = compress(start, w);
    return {byte_swapped(twice[7]), byte_swapped(twice[6])};
  }
};

template <class Space>
Comparison comparison(const Space& space, const Setup& setup) {
  const Index n = setup.size;
  const auto range = tabulated<Word>(n, [&](Index i) { return known_nonce - n / 2 + i; });
  const auto nonces = to_view(space, range);
  const auto high = new_array<Word>(space, n);
  const auto low = new_array<Word>(space, n);
  const Hash hash;
  const auto run = [&](const std::string& variant) {
    transform_as<false>(variant, space, hash, inputs(nonces), outputs(high, low));
  };
  // Bitcoin's target lets one nonce in 2^32 pass. A word that was not written would pass too.
  const auto check = [&] {
    const std::vector<Word> highs = to_vector(space, high);
    const std::vector<Word> lows = to_vector(space, low);
    return all_right(n, [&](Index i) {
      if (range[i] == known_nonce) return highs[i] == 0 && lows[i] == 0x0019D668;
      return highs[i] != 0 && (i % 61 != 0 || highs[i] == hash(branching, range[i])[0]);
    });
  };
  const auto size = static_cast<double>(n);
  return run_benchmark(space, setup,
                       {size,
                        "hash",
                        {0, 4 * size, 8 * size},
                        [&] { Kokkos::deep_copy(space, high, 0U); },
                        {},
                        run,
                        check});
}

}  // namespace sha256

Classic sha256_classic() {
  return {.name = "sha256",
          .variants = {"branching", "flattened"},
          .inputs = {"first-block"},
          .cpu_size = 65'536,
          .gpu_size = 8'388'608,
          .bytes_each = 24,
          .run = on_device_space([](const auto&... both) { return sha256::comparison(both...); }),
          .most_size = Index{1} << 26};
}

}  // namespace lockstep::perf
