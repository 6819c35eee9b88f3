// The modular arithmetic and the planner, against 128-bit integers and the % operator.

#include <doctest/doctest.h>

#include <numeric>

#include "common/residue_rebuild.hpp"

#include "support/residues.hpp"

namespace lockstep::test {
namespace {

using residues::Word;
__extension__ using Int128 = __int128;

std::span<const residues::Modulus> moduli_of(int parts) {
  return std::span(residues::basis_of(parts).moduli)
      .first(residues::most_moduli<double> + parts - 1);
}

template <class Visit>
void for_each_modulus(const Visit& visit) {
  for (const int parts : {1, 2}) {
    for (const residues::Modulus& modulus : moduli_of(parts)) {
      CAPTURE(modulus.value);
      visit(modulus);
    }
  }
}

Word floor_modulo(Int128 x, Word p) { return static_cast<Word>((x % p + p) % p); }

TEST_SUITE("residue_arithmetic") {
  TEST_CASE("the moduli are coprime bytes") {
    for (const int parts : {1, 2}) {
      const auto moduli = moduli_of(parts);
      for (std::size_t i = 0; i < moduli.size(); ++i) {
        CHECK(moduli[i].value <= 256);
        for (std::size_t j = 0; j < i; ++j) CHECK(std::gcd(moduli[i].value, moduli[j].value) == 1);
      }
    }
  }

  TEST_CASE("a lower bound is never above its sum, and within an eighth of it") {
    Random random(60);
    int wrong = 0;
    for (int round = 0; round < 20000; ++round) {
      const Word near_power = (Word{1} << round % 32) - round / 32 % 3;
      for (const Word sum : {near_power, static_cast<Word>(random() >> (32 + round % 32))}) {
        const double bound = residues::LowerBound::of(sum).value();
        wrong += bound > sum || 1.125 * bound < std::min<double>(sum, 0x1p31);
      }
    }
    CHECK(wrong == 0);
  }

  TEST_CASE("reductions are exact up to their limits") {
    Random random(61);
    for_each_modulus([&](const residues::Modulus& modulus) {
      const Word p = modulus.value;
      int wrong = 0;
      for (Word below = 1; below < 600; ++below) {
        const Word any = random() >> 33;
        for (const Word x : {(1U << 31) - below, below - 1, any}) {
          wrong += modulus.reduce(x) != x % p;
        }
        for (const Word x : {(1U << 24) - below, below - 1, any >> 7}) {
          wrong += modulus.reduce_short(x) != x % p;
        }
        const auto integer = static_cast<std::int64_t>(random()) >> below % 64;
        const Word congruent = modulus.congruent(integer ^ std::uint64_t{1} << 63, 0);
        wrong += congruent >= modulus.large_zero || congruent % p != floor_modulo(integer, p);
      }
      CHECK(wrong == 0);
    });
    CHECK(Index{residues::longest_unreduced_sum} * 255 * 255 + 255 < Index{1} << 31);
  }

  TEST_CASE("four residues at once add and subtract as each would alone") {
    Random random(62);
    for_each_modulus([&](const residues::Modulus& modulus) {
      const Index p = modulus.value;
      const auto four = [&] {
        Word word = 0;
        for (int e = 0; e < 4; ++e) {
          word = word << 8 | std::clamp<Index>(between(random, -40, p + 40), 0, p - 1);
        }
        return word;
      };
      int wrong = 0;
      for (int round = 0; round < 2000; ++round) {
        const Word a = four();
        const Word b = four();
        for (int shift = 0; shift < 32; shift += 8) {
          const auto byte = [&](Word word) { return Index{word >> shift & 255}; };
          wrong += (byte(modulus.add(a, b)) - byte(a) - byte(b)) % p != 0;
          wrong += (byte(modulus.subtract(a, b)) - byte(a) + byte(b)) % p != 0;
        }
      }
      CHECK(wrong == 0);
    });
  }

  TEST_CASE_TEMPLATE("any integer in range is rebuilt, and exactly if a double holds it", T, float,
                     double, detail::Complex<float>, detail::Complex<double>) {
    Random random(63);
    const residues::Ranges<T>& ranges = residues::ranges_of<T>();
    for (int count = residues::fewest_moduli<T>; count <= residues::most_moduli<T>; ++count) {
      const residues::Range<T>& range = ranges[count];
      const double norm = range.scaling.norm;
      CHECK(norm < 0x1p63);
      REQUIRE(range.limbs <= residues::most_limbs<T>);
      for (int round = 0; round < 300; ++round) {
        const auto lower = static_cast<int>(between(random, 0, 1) * between(random, 0, 130));
        const double share = std::clamp(2 * random_scalar<double>(random), -1.0, 1.0);
        const double x = std::trunc(std::ldexp(norm * norm, -lower) * share);
        residues::Wide<residues::most_limbs<T>> sum;
        for (int m = 0; m < count; ++m) {
          const Word p = ranges.moduli[m];
          const Word residue = floor_modulo(detail::parts_of<T> * static_cast<Int128>(x), p);
          const Word unreduced = p * (round % 2 == 0 ? 9 : between(random, 0, 9));
          sum.add(residue + unreduced, range.shares[m][0]);
        }
        CHECK(sum.reduced(range) == x);
      }
    }
  }

  TEST_CASE("plans stay within their memory, and take Strassen only for large products") {
    const residues::EngineTraits card{
        "card", 256, 128, 7, 66, 0, {.calls = 4e-6, .products = 1.5e-15, .far_bytes = 4e-13}};
    const auto plan = [&](detail::Shape shape, std::size_t bytes) {
      return residues::best_plan(card, {shape, 1, 8, 1, 14, 16}, bytes);
    };
    CHECK(plan({1024, 1024, 1024}, 1UL << 40).depth == 0);
    CHECK(plan({16384, 16384, 16384}, 1UL << 40).depth == 1);
    CHECK(std::isinf(plan({4096, 4096, 1 << 20}, 1UL << 30).seconds));

    Random random(64);
    for (int round = 0; round < 200; ++round) {
      const detail::Shape shape{between(random, 1, 50000), between(random, 1, 50000),
                                between(random, 1, 50000)};
      const std::size_t bytes = between(random, 400, 20000) << 20;
      const residues::Plan found = plan(shape, bytes);
      CHECK(found.bytes() <= bytes);
      CHECK((found.plane.k << found.depth) >= shape.k);
    }
  }
}

}  // namespace
}  // namespace lockstep::test
