// The branch-free elementary functions, against the C library's long double ones.

#include <doctest/doctest.h>

#include <algorithm>
#include <iomanip>
#include <numbers>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <lockstep/flow/detail/math/erf.hpp>
#include <lockstep/flow/detail/math/exp.hpp>
#include <lockstep/flow/detail/math/log.hpp>
#include <lockstep/flow/detail/math/pow.hpp>
#include <lockstep/flow/detail/math/tanh.hpp>
#include <lockstep/flow/detail/math/trig.hpp>

#include "support/floats.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

namespace math = detail::math;
using detail::Lanes;
using Wide = long double;

enum class Name { exp, log, pow, sin, cos, tanh, erf };

struct Function {
  Name name;
  const char* label;
  double max_ulp;
  Wide (*reference)(Wide, Wide);
};

const Function functions[] = {
    {Name::exp, "exp", 1, [](Wide x, Wide) { return std::exp(x); }},
    {Name::log, "log", 1, [](Wide x, Wide) { return std::log(x); }},
    {Name::pow, "pow", 1, [](Wide x, Wide y) { return std::pow(x, y); }},
    {Name::sin, "sin", 2, [](Wide x, Wide) { return std::sin(x); }},
    {Name::cos, "cos", 2, [](Wide x, Wide) { return std::cos(x); }},
    {Name::tanh, "tanh", 3, [](Wide x, Wide) { return std::tanh(x); }},
    {Name::erf, "erf", 3, [](Wide x, Wide) { return std::erf(x); }},
};

template <class T>
constexpr int vector_width = detail::simd_bytes / sizeof(T);
template <class T>
constexpr T trig_limit = math::trig_limit<Lanes<T, 1, false>>;

template <class T>
struct Arguments {
  std::vector<T> x, y;

  void add(Wide first, Wide second = 0) {
    x.push_back(static_cast<T>(first));
    y.push_back(static_cast<T>(second));
  }
};

/// Every pair of the values at which some function changes its behaviour.
template <class T>
Arguments<T> edge_cases() {
  constexpr T epsilon = std::numeric_limits<T>::epsilon();
  constexpr T integers = 1 / epsilon;
  std::vector<T> values = special_values<T>();
  for (const T size : {T(0.5), 1 - epsilon / 2, 1 + epsilon, T(2), T(2.5), T(2000), trig_limit<T>,
                       integers - T(0.5), integers - 1, integers, integers + 1, 2 * integers - 1,
                       2 * integers + 2, T(1e30)}) {
    values.insert(values.end(), {size, -size});
  }
  Arguments<T> arguments;
  for (const T x : values) {
    for (const T y : values) arguments.add(x, y);
  }
  return arguments;
}

/// The edge cases, then the whole domain, with extra weight where errors are largest.
template <class T>
Arguments<T> samples(Name name) {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(1);
  const auto between = [&](Wide low, Wide high) {
    return low + (high - low) * random() * 0x1p-64L;
  };
  const auto sized = [&](Wide low, Wide high) { return std::exp2(between(low, high)); };
  const Wide least = Limits::min_exponent - Limits::digits - 2;
  const Wide most = Limits::max_exponent + 1;

  Arguments<T> arguments = edge_cases<T>();
  for (int i = 0; i < 5000; ++i) {
    const Wide sign = i % 2 == 0 ? 1 : -1;
    if (name == Name::pow) {
      for (const Wide x : {sized(least, most), between(0.68, 0.73), between(1.38, 1.44),
                           1 + sign * sized(-Limits::digits, -1)}) {
        arguments.add(x, between(least, most) / std::log2(Wide(T(x))));
      }
      arguments.add(-between(0, 10), std::round(between(-40, 40)));
      continue;
    }
    for (const Wide x : {sized(least, most), sized(-12, 6), between(0, 2), between(0, 7)}) {
      arguments.add(name == Name::log ? x : sign * x);
    }
    if (name == Name::exp) arguments.add(between(least, most) * std::numbers::ln2);
    if (name == Name::log) arguments.add(1 + sign * sized(-Limits::digits, -1));
    if (name == Name::sin || name == Name::cos) {
      arguments.add(sign * between(0, trig_limit<T>));
      arguments.add(std::round(sized(0, std::log2(trig_limit<T>))) * std::numbers::pi_v<Wide> / 2);
    }
  }
  while (arguments.x.size() % vector_width<T> != 0) arguments.add(1);
  return arguments;
}

template <class Real, class View>
struct Apply {
  Name name;
  View xs, ys;

  KOKKOS_FUNCTION void operator()(Index i) const {
    using Machine = detail::Register<typename Real::Scalar, Real::width>;
    const Real x = Real::of(Machine::load(&xs(i * Real::width)));
    const Real y = Real::of(Machine::load(&ys(i * Real::width)));
    Real result = x;
    if (name == Name::exp) result = math::exp(x);
    if (name == Name::log) result = math::log(x);
    if (name == Name::pow) result = math::pow(x, y);
    if (name == Name::sin) result = math::sin(x);
    if (name == Name::cos) result = math::cos(x);
    if (name == Name::tanh) result = math::tanh(x);
    if (name == Name::erf) result = math::erf(x);
    Machine::store(&xs(i * Real::width), result.values);
  }
};

template <int Width, bool Exact, class Space, class T>
std::vector<T> evaluate(const Space& space, Name name, const Arguments<T>& arguments) {
  const Apply<Lanes<T, Width, Exact>, decltype(to_view(space, arguments.x))> kernel{
      name, to_view(space, arguments.x), to_view(space, arguments.y)};
  Kokkos::parallel_for("math", detail::range(space, std::ssize(arguments.x) / Width), kernel);
  return to_vector(space, kernel.xs);
}

/// The results on the space under test, in host vectors and in host scalars.
template <bool Exact, class T>
std::vector<std::vector<T>> evaluate_everywhere(Name name, const Arguments<T>& arguments) {
  const Kokkos::DefaultHostExecutionSpace host;
  std::vector<std::vector<T>> results;
  on_test_space([&](auto space) { results.push_back(evaluate<1, Exact>(space, name, arguments)); });
  results.push_back(evaluate<vector_width<T>, Exact>(host, name, arguments));
  results.push_back(evaluate<1, Exact>(host, name, arguments));
  return results;
}

/// Infinite for a wrong sign, or for a special value that is not matched exactly.
template <class T>
Wide ulp_error(T result, Wide truth) {
  using Limits = std::numeric_limits<T>;
  if (identical(result, static_cast<T>(truth))) return 0;
  const bool special = !std::isfinite(truth) || truth == 0 || std::isnan(result);
  if (special || std::signbit(result) != std::signbit(truth)) return Limits::infinity();
  const int exponent = std::max(std::ilogb(truth), Limits::min_exponent - 1);
  return std::ldexp(std::fabs(result - truth), Limits::digits - 1 - exponent);
}

template <class T>
std::string describe(const Function& function, const Arguments<T>& arguments, std::size_t i) {
  std::ostringstream text;
  text << std::setprecision(17) << function.label << '(' << arguments.x[i];
  if (function.name == Name::pow) text << ", " << arguments.y[i];
  return text.str() + ')';
}

TEST_SUITE("math") {
  TEST_CASE_TEMPLATE("errors are within their bounds, and special values are C's", T, float,
                     double) {
    for (const Function& function : functions) {
      const Arguments<T> arguments = samples<T>(function.name);
      auto variants = evaluate_everywhere<false>(function.name, arguments);
      variants.push_back(evaluate_everywhere<true>(function.name, arguments).front());
      const bool periodic = function.name == Name::sin || function.name == Name::cos;

      for (std::size_t i = 0; i < arguments.x.size(); ++i) {
        const Wide truth = periodic && std::fabs(arguments.x[i]) >= trig_limit<T>
                               ? std::numeric_limits<Wide>::quiet_NaN()
                               : function.reference(arguments.x[i], arguments.y[i]);
        for (std::size_t variant = 0; variant < variants.size(); ++variant) {
          if (const Wide error = ulp_error(variants[variant][i], truth); error > function.max_ulp) {
            FAIL(describe(function, arguments, i)
                 << " is " << error << " ulp out in variant " << variant);
          }
        }
      }
    }
  }

  TEST_CASE_TEMPLATE("exact lanes agree at every width and on every device", T, float, double) {
    for (const Function& function : functions) {
      const Arguments<T> arguments = samples<T>(function.name);
      const auto results = evaluate_everywhere<true>(function.name, arguments);
      for (std::size_t i = 0; i < arguments.x.size(); ++i) {
        if (!identical(results[0][i], results[1][i]) || !identical(results[1][i], results[2][i])) {
          FAIL(describe(function, arguments, i) << " differs");
        }
      }
    }
  }

  TEST_CASE_TEMPLATE("results that a user would count on are exact", T, float, double) {
    constexpr T infinity = std::numeric_limits<T>::infinity();
    const auto gives = [](Name name, T x, T y, T expected) {
      const Arguments<T> arguments{std::vector<T>(vector_width<T>, x),
                                   std::vector<T>(vector_width<T>, y)};
      const auto results = evaluate_everywhere<false>(name, arguments);
      return std::all_of(results.begin(), results.end(),
                         [&](const auto& r) { return r[0] == expected; });
    };
    CHECK(gives(Name::exp, 0, 0, 1));
    CHECK(gives(Name::cos, 0, 0, 1));
    CHECK(gives(Name::tanh, infinity, 0, 1));
    CHECK(gives(Name::erf, -infinity, 0, -1));
    CHECK(gives(Name::pow, -1, infinity, 1));
    CHECK(gives(Name::pow, 1, std::numeric_limits<T>::quiet_NaN(), 1));
    CHECK(gives(Name::pow, std::numeric_limits<T>::quiet_NaN(), 0, 1));
    CHECK(gives(Name::pow, 2, -140, T(0x1p-140)));
    for (int x = -20; x <= 20; ++x) {
      CHECK(gives(Name::pow, x, 3, x * x * x));
      CHECK(gives(Name::pow, x * x, 0.5, std::abs(x)));
    }
  }
}

}  // namespace
}  // namespace lockstep::test
