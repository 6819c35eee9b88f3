#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include <lockstep/core/reproducible_sum.hpp>

#include "classics/noise.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

/// Of mixed signs and sizes, so that the order shows.
template <class T>
std::vector<T> graded_values(Index count) {
  std::vector<T> values(count);
  for (Index i = 0; i < count; ++i) {
    values[i] = static_cast<T>(std::ldexp(perf::random_signed(1, i), static_cast<int>(i % 23)));
  }
  return values;
}

/// The order that the manual promises, on one thread.
template <class T>
T sum_in_promised_order(std::vector<T> values) {
  do {
    std::vector<T> sums(std::max<std::size_t>((values.size() + 14) / 15, 1));
    for (std::size_t i = 0; i < values.size(); ++i) sums[i % sums.size()] += values[i];
    values = sums;
  } while (values.size() > 1);
  return values[0];
}

TEST_SUITE("reproducible_sum") {
  TEST_CASE_TEMPLATE("it has the bits of the promised order, and the error of a tree", T, float,
                     double) {
    on_test_space([](auto usual) {
      const auto space = new_instance(usual);
      for (const Index count : {0, 1, 15, 16, 225, 226, 3376, 100'003}) {
        CAPTURE(count);
        const std::vector<T> values = graded_values<T>(count);
        const T sum = reproducible_sum(space, to_view(space, values));
        CHECK(sum == sum_in_promised_order(values));
        long double exact = 0;
        long double magnitude = 0;
        for (const T value : values) {
          exact += value;
          magnitude += std::abs(value);
        }
        CHECK(std::abs(sum - exact) <= 4 * std::numeric_limits<T>::epsilon() * magnitude);
      }
      const std::vector<T> values = graded_values<T>(100'003);
      CHECK(sum_in_promised_order(values) != std::accumulate(values.begin(), values.end(), T(0)));
    });
  }

  TEST_CASE_TEMPLATE("negative zeros add up to one, and nothing adds up to +0", T, float, double) {
    on_test_space([](auto space) {
      for (const Index count : {0, 1, 2, 15, 16, 226, 5000}) {
        const T sum = reproducible_sum(space, to_view(space, std::vector<T>(count, T(-0.0))));
        CHECK((sum == 0 && std::signbit(sum) == (count > 0)));
      }
    });
  }

  TEST_CASE("a stride changes nothing, the View stays as it was, and a NaN is kept") {
    on_test_space([](auto space) {
      const std::vector<double> values = graded_values<double>(1000);
      std::vector<double> spread(2000, std::numeric_limits<double>::quiet_NaN());
      for (Index i = 0; i < 1000; ++i) spread[2 * i] = values[i];
      const auto packed = to_view(space, values);
      const auto all = to_view(space, spread);
      const Kokkos::View<const double*, Kokkos::LayoutStride, decltype(space)> even(
          all.data(), Kokkos::LayoutStride(1000, 2));
      CHECK(reproducible_sum(even) == reproducible_sum(space, packed));
      CHECK(to_vector(space, packed) == values);
      CHECK(std::isnan(reproducible_sum(space, all)));
    });
  }
}

}  // namespace
}  // namespace lockstep::test
