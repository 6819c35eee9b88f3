#pragma once

// x = n pi / 2 + r, with |r| <= pi / 4.

#include <cmath>
#include <cstdint>
#include <numbers>

#include <lockstep/flow/detail/math/polynomial.hpp>
#include <lockstep/flow/detail/memory.hpp>

namespace lockstep::detail::math {

/// For a finite x >= 1, by Payne and Hanek's method: of the digits of 2 / pi, only those near x's
/// exponent affect the product's last two whole bits and its fraction. It returns n above the bits
/// of r.
[[gnu::noinline, gnu::const]] LOCKSTEP_ANYWHERE __uint128_t reduce_huge_angle(double x) noexcept {
  LOCKSTEP_COEFFICIENTS std::uint64_t digits[] = {0,
                                                  0xa2f9836e4e441529,
                                                  0xfc2757d1f534ddc0,
                                                  0xdb6295993c439041,
                                                  0xfe5163abdebbc561,
                                                  0xb7246e3a424dd2e0,
                                                  0x06492eea09d1921c,
                                                  0xfe1deb1cb129a73e,
                                                  0xe88235f52ebb4484,
                                                  0xe99c7026b45f7e41,
                                                  0x3991d639835339f4,
                                                  0x9c845f8bbdf9283b,
                                                  0x1ff897ffde05980f,
                                                  0xef2f118b5a0a6d1f,
                                                  0x6d367ecf27cb09b7,
                                                  0x4f463f669e5fea2d,
                                                  0x7527bac7ebe5f17b,
                                                  0x3d0739f78a5292ea,
                                                  0x6bfb5fb11f8d5d08,
                                                  0x56033046fc7b6bab};
  using Wide = __uint128_t;
  const auto bits = bit_cast<std::uint64_t>(x);
  const std::uint64_t mantissa = (bits & 0xF'FFFF'FFFF'FFFF) | 0x10'0000'0000'0000;
  const int first = static_cast<int>(bits >> 52) - 1075 + 62;  // the digit that counts 2 in n
  Wide window[3];
  for (int word = 0; word < 3; ++word) {
    const int at = first / 64 + word;
    window[word] = (Wide{digits[at]} << 64 | digits[at + 1]) << first % 64 >> 64;
  }
  const Wide product =
      (mantissa * window[0] << 64) + mantissa * window[1] + (mantissa * window[2] >> 64);

  const bool rounds_up = (product >> 125 & 1) != 0;
  const Wide size = rounds_up ? -(product << 2) : product << 2;  // of the fraction, in 2^-128
  const double top = 0x1p-43 * static_cast<double>(static_cast<std::uint64_t>(size >> 85));
  const double middle = 0x1p-86 * static_cast<double>(static_cast<std::uint64_t>(size << 43 >> 85));
  const double bottom =
      0x1p-128 * static_cast<double>(static_cast<std::uint64_t>(size << 86 >> 86));
  const double high = top + middle;
  const double low = top - high + middle + bottom;
  constexpr double quarter = std::numbers::pi / 2;
  const double r = std::fma(high, quarter, std::fma(low, quarter, high * 0x1.1a62633145c07p-54));
  return ((product >> 126) + (rounds_up ? 1 : 0)) << 64 |
         bit_cast<std::uint64_t>(rounds_up ? -r : r);
}

/// Below this, three parts of pi keep r accurate even next to a multiple.
template <class Real>
inline constexpr typename Real::Scalar huge_angle = is_double<Real> ? 0x1p40 : 0x1p18;

template <class Real>
struct QuarterTurns {
  Real r;
  Bits<Real> n;  ///< only its low two bits count

  /// For an x from 0 up to huge_angle.
  LOCKSTEP_INLINE explicit QuarterTurns(Real x) {
    using F = Format<Real>;
    const Real shifted = mul_add(x, 2 * std::numbers::inv_pi, F::rounder);
    const Real turns = shifted - F::rounder;
    n = to_bits(shifted);
    r = residual(turns, is_double<Real> ? -0x1.921fb54442d18p0 : -0x1.921fb6p0, x);
    r = residual(turns, is_double<Real> ? -0x1.1a62633145c07p-54 : 0x1.777a5cp-25, r);
    r = mul_add(turns, is_double<Real> ? 0x1.f1976b7ed8fbcp-110 : 0x1.ee59dap-50, r);
  }

  /// For any finite x >= 1, a lane at a time.
  LOCKSTEP_FLAT static QuarterTurns of_huge(Real x) {
    __uint128_t reduced[Real::width];
    for (int lane = 0; lane < Real::width; ++lane) {
      reduced[lane] = reduce_huge_angle(lane_of(x, lane));
    }
    QuarterTurns angle(0);
    angle.r = generate<Real>(
        [&](int lane) { return bit_cast<double>(static_cast<std::uint64_t>(reduced[lane])); });
    angle.n = generate<Bits<Real>>([&](int lane) { return reduced[lane] >> 64; });
    return angle;
  }
};

}  // namespace lockstep::detail::math
