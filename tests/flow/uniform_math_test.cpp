// The GPU's branch-free division and root. A CPU runs them on a model of the GPU's estimates.

#include <doctest/doctest.h>

#include <cstdint>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <lockstep/flow/detail/math/uniform.hpp>

#include "support/floats.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

using detail::bit_cast;
using detail::BitsOf;
using detail::Estimate;

/// The model truncates, whereas hardware may as well err upwards.
struct Overestimate {
  template <class Real>
  KOKKOS_FUNCTION static Real reciprocal(Real x) {
    return next(Estimate::reciprocal(x));
  }
  template <class Real>
  KOKKOS_FUNCTION static Real reciprocal_root(Real x) {
    return next(Estimate::reciprocal_root(x));
  }
  template <class Real>
  KOKKOS_FUNCTION static Real next(Real y) {
    constexpr auto last_place = BitsOf<Real>{1} << (8 * sizeof(Real) - 32);
    return y != 0 && std::isfinite(y) ? bit_cast<Real>(bit_cast<BitsOf<Real>>(y) + last_place) : y;
  }
};

/// Operands for a / b and sqrt(a).
template <class Real>
class Operands {
  using Limits = std::numeric_limits<Real>;
  using Wide = long double;
  static constexpr int digits = Limits::digits;
  static constexpr std::uint64_t top = std::uint64_t{1} << digits;

 public:
  std::vector<Real> a, b;

  Operands() {
    for (const Real x : special_values<Real>()) {
      for (const Real y : special_values<Real>()) add(x, y);
    }
    for (int i = 0; i < 1'000'000; ++i) add(any_bits(), any_bits());
    for (int i = 0; i < 100'000; ++i) {
      add(near_power_of_two(), near_power_of_two());
      add_quotient_near_tie();
      add_subnormal_tie();
    }
    for (int miss = -39'999; miss < 40'000; miss += 8) add_roots_near_tie(miss);
  }

 private:
  void add(Wide x, Wide y) {
    a.push_back(static_cast<Real>(x));
    b.push_back(static_cast<Real>(y));
  }

  Real any_bits() { return bit_cast<Real>(static_cast<BitsOf<Real>>(random_())); }
  Wide any_scale() { return std::ldexp(random_() % 2 == 0 ? 1.0 : -1.0, below(16)); }
  int below(int limit) { return static_cast<int>(random_() % limit); }
  /// Odd, and at most `bits` long.
  std::uint64_t odd(int bits) { return random_() >> (64 - bits) | 1; }

  /// Mantissas of nearly all zeros or all ones, at any exponent.
  Real near_power_of_two() {
    const std::uint64_t power = random_() << (digits - 1);
    return bit_cast<Real>(static_cast<BitsOf<Real>>(power + below(16) - 8));
  }

  /// Solves tie * divisor = a small number, modulo the last place of the dividend.
  void add_quotient_near_tie() {
    const std::uint64_t divisor = top - odd(1 + below(digits - 1));
    std::uint64_t inverse = divisor;
    for (int i = 0; i < 5; ++i) inverse *= 2 - divisor * inverse;
    const std::uint64_t tie = (inverse * (2 * below(4) - 3) % top) + top;
    add(Wide(tie) * Wide(divisor) * any_scale(), Wide(divisor) * any_scale());
  }

  /// On a tie if the factors are short, and otherwise as near as the dividend allows.
  void add_subnormal_tie() {
    const Wide divisor = Wide(odd(1 + below(digits))) * any_scale();
    add(Wide(odd(1 + below(digits))) * divisor * Limits::denorm_min(), 2 * divisor);
  }

  /// Solves tie^2 = miss in the low bits, one bit at a time.
  void add_roots_near_tie(int miss) {
    std::uint64_t root = 1;
    for (int bit = 3; bit < digits + 2; ++bit) {
      root += ((root * root - miss) >> bit & 1) << (bit - 1);
    }
    for (const std::uint64_t tie : {top + root % top, 2 * top - root % top}) {
      for (const int scale : {1, 4}) add(Wide(tie) * Wide(tie) * scale, 1);
    }
  }

  std::mt19937_64 random_{1};
};

std::string hex(double x) { return (std::ostringstream() << std::hexfloat << x).str(); }

template <class Math, class View>
struct DivideAndRoot {
  View a, b;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const auto x = a(i);
    a(i) = Math::divide(x, b(i));
    b(i) = Math::sqrt(x);
  }
};

template <class Real>
const Operands<Real>& operands() {
  static const Operands<Real> shared;
  return shared;
}

template <class Real, bool Exact, class Seed, class Space>
void check_against_hardware(const Space& space) {
  const auto& a = operands<Real>().a;
  const auto& b = operands<Real>().b;
  const DivideAndRoot<detail::UniformMath<Real, Exact, Seed>, decltype(to_view(space, a))> kernel{
      to_view(space, a), to_view(space, b)};
  Kokkos::parallel_for("uniform_math", perf::range(space, std::ssize(a)), kernel);
  const auto quotients = to_vector(space, kernel.a);
  const auto roots = to_vector(space, kernel.b);

  using Limits = std::numeric_limits<Real>;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Real quotient = a[i] / b[i];
    const bool excused = !Exact && std::fabs(quotient) <= Limits::min() &&
                         std::fabs(quotients[i] - quotient) == Limits::denorm_min();
    if (!identical(quotients[i], quotient) && !excused) {
      FAIL("wrong quotient: " << hex(a[i]) << " / " << hex(b[i]) << " = " << hex(quotients[i]));
    }
    if (!identical(roots[i], std::sqrt(a[i]))) {
      FAIL("wrong root of " << hex(a[i]) << ": " << hex(roots[i]));
    }
  }
}

TEST_SUITE("uniform_math") {
  TEST_CASE_TEMPLATE("exact results are those of IEEE arithmetic", Real, float, double) {
    on_test_space([](auto space) { check_against_hardware<Real, true, Estimate>(space); });
  }

  TEST_CASE_TEMPLATE("otherwise only subnormal quotients differ", Real, float, double) {
    on_test_space([](auto space) { check_against_hardware<Real, false, Estimate>(space); });
  }

  TEST_CASE_TEMPLATE("results do not depend on how the estimates round", Real, float, double) {
    check_against_hardware<Real, true, Overestimate>(Kokkos::DefaultHostExecutionSpace());
  }
}

}  // namespace
}  // namespace lockstep::test
