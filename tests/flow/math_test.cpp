// The branch-free elementary functions, against the C library's long double ones.

#include <doctest/doctest.h>

#include <algorithm>
#include <iomanip>
#include <numbers>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <lockstep/flow/math.hpp>

#include "support/floats.hpp"
#include "support/spaces.hpp"

namespace lockstep::test {
namespace {

using Wide = long double;

// Each function, its bound in ulps, and its arguments.
// clang-format off
#define LOCKSTEP_FUNCTIONS(X)                                                                     \
  X(exp, 1, x) X(expm1, 2, x) X(log, 1, x) X(log1p, 2, x) X(log2, 1, x) X(log10, 1, x)            \
  X(pow, 1, x, y) X(cbrt, 2, x) X(hypot, 2, x, y) X(sin, 2, x) X(cos, 2, x) X(tan, 4, x)          \
  X(asin, 3, x) X(acos, 3, x) X(atan, 3, x) X(atan2, 3, x, y) X(sinh, 3, x) X(cosh, 2, x)         \
  X(tanh, 3, x) X(erf, 3, x) X(floor, 0, x) X(ceil, 0, x) X(trunc, 0, x) X(round, 0, x)           \
  X(fabs, 0, x)
// clang-format on

#define LOCKSTEP_NAME(name, ...) name,
enum class Name { LOCKSTEP_FUNCTIONS(LOCKSTEP_NAME) };

struct Function {
  Name name;
  const char* label;
  double max_ulp;
  Wide (*reference)(Wide, Wide);
};

#define LOCKSTEP_ROW(name, ulps, ...) \
  {Name::name, #name, ulps, [](Wide x, [[maybe_unused]] Wide y) { return std::name(__VA_ARGS__); }},
const Function functions[] = {LOCKSTEP_FUNCTIONS(LOCKSTEP_ROW)};

template <class T>
constexpr int vector_width = detail::simd_bytes / sizeof(T);

/// From here on, angles are reduced in another way.
template <class T>
constexpr T trig_limit = sizeof(T) == 8 ? 0x1p40 : 0x1p18;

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

#if defined(LOCKSTEP_SANITIZED)  // unoptimised, the whole sweep takes minutes
constexpr int rounds = 300;
#else
constexpr int rounds = 5000;
#endif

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
  for (int i = 0; i < rounds; ++i) {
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
      const bool is_logarithm = name == Name::log || name == Name::log2 || name == Name::log10;
      const Wide other = i % 3 == 0 ? sized(least, most) : x * between(-3, 3);
      arguments.add(is_logarithm ? x : sign * x, other);
    }
    arguments.add(between(least, most) * std::numbers::ln2);
    arguments.add(1 + sign * sized(-Limits::digits, -1));
    arguments.add(-1 + sized(-Limits::digits, -1));
    if (name == Name::sin || name == Name::cos || name == Name::tan) {
      arguments.add(sign * between(0, trig_limit<T>));
      arguments.add(std::round(sized(0, std::log2(trig_limit<T>))) * std::numbers::pi_v<Wide> / 2);
    }
  }
  arguments.add(
      std::ldexp(6381956970095103.0L, 797));  // the double nearest to a multiple of pi / 2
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
#define LOCKSTEP_CALL(function, ulps, ...) \
  if (name == Name::function) result = function(__VA_ARGS__);
    LOCKSTEP_FUNCTIONS(LOCKSTEP_CALL)
    Machine::store(&xs(i * Real::width), result.values);
  }
};

template <int Width, bool Exact, class Space, class T>
std::vector<T> evaluate(const Space& space, Name name, const Arguments<T>& arguments) {
  using detail::Rounding;
  using Group = detail::LaneGroup<T, Width, Exact ? Rounding::exact : Rounding::contracted, false>;
  const Apply<detail::Lanes<T, Group>, decltype(to_view(space, arguments.x))> kernel{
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
  text << ", " << arguments.y[i];
  return text.str() + ')';
}

TEST_SUITE("math") {
  TEST_CASE_TEMPLATE("errors are within their bounds, and special values are C's", T, float,
                     double) {
    for (const Function& function : functions) {
      const Arguments<T> arguments = samples<T>(function.name);
      auto variants = evaluate_everywhere<false>(function.name, arguments);
      variants.push_back(evaluate_everywhere<true>(function.name, arguments).front());
      for (std::size_t i = 0; i < arguments.x.size(); ++i) {
        const Wide truth = function.reference(arguments.x[i], arguments.y[i]);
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
    for (int x = 0; x <= 10; ++x) {
      CHECK(gives(Name::log10, std::pow(10, x), 0, x));
      CHECK(gives(Name::log2, std::exp2(-7 * x), 0, -7 * x));
    }
    for (int x = -20; x <= 20; ++x) {
      CHECK(gives(Name::cbrt, x * x * x, 0, x));
      CHECK(gives(Name::hypot, 3 * x, 4 * x, 5 * std::abs(x)));
      CHECK(gives(Name::pow, x, 3, x * x * x));
      CHECK(gives(Name::pow, x * x, 0.5, std::abs(x)));
    }
  }
}

}  // namespace
}  // namespace lockstep::test
