// The GPU's branch-free division and root are plain C++, so they are tested on every device.

#include <doctest/doctest.h>

#include <random>

#include <lockstep/flow/detail/uniform_math.hpp>

#include "support/floats.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

template <class Real, class View>
struct DivideAndRoot {
  View a, b;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Real x = a(i);
    a(i) = detail::UniformMath<Real>::divide(x, b(i));
    b(i) = detail::UniformMath<Real>::sqrt(x);
  }
};

TEST_SUITE("uniform_math") {
  TEST_CASE_TEMPLATE("agrees with IEEE arithmetic over all exponents", Real, float, double) {
    std::vector<Real> a;
    std::vector<Real> b;
    for (const Real x : special_values<Real>()) {
      for (const Real y : special_values<Real>()) {
        a.push_back(x);
        b.push_back(y);
      }
    }
    std::mt19937_64 random(1);
    const auto any_bits = [&] {
      return detail::bit_cast<Real>(static_cast<detail::BitsOf<Real>>(random()));
    };
    for (int i = 0; i < 200'000; ++i) {
      a.push_back(any_bits());
      b.push_back(any_bits());
    }

    on_test_space([&](auto space) {
      const DivideAndRoot<Real, decltype(to_view(space, a))> kernel{to_view(space, a),
                                                                    to_view(space, b)};
      Kokkos::parallel_for("math", detail::range(space, std::ssize(a)), kernel);
      const auto quotients = to_vector(space, kernel.a);
      const auto roots = to_vector(space, kernel.b);

      using Limits = std::numeric_limits<Real>;
      int wrong = 0;
      for (std::size_t i = 0; i < a.size(); ++i) {
        const Real exact = a[i] / b[i];
        const bool rounded_twice = std::fabs(exact) <= Limits::min() &&
                                   std::fabs(quotients[i] - exact) == Limits::denorm_min();
        wrong += identical(quotients[i], exact) || rounded_twice ? 0 : 1;
        wrong += identical(roots[i], std::sqrt(a[i])) ? 0 : 1;
      }
      CHECK(wrong == 0);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
