#pragma once

// Holds a kernel to a wide reference, on seeded inputs from the whole range of its type.

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <sstream>
#include <string>

#include "kernels/references.hpp"
#include "support/flow.hpp"

namespace lockstep::test {

/// Sizes that are spread evenly over the binades.
template <class Real>
class Sizes {
 public:
  static constexpr int lowest = std::numeric_limits<Real>::min_exponent - 1;
  static constexpr int highest = std::numeric_limits<Real>::max_exponent;

  /// Whether all are 0 or normal numbers of the type.
  static bool holds(const Wides& values) {
    return std::ranges::all_of(
        values, [](Wide x) { return x == 0 || std::isnormal(static_cast<Real>(x)); });
  }

  explicit Sizes(int seed) : random_(seed) {}

  Wide between(double low, double high) { return random_.between(low, high); }
  Wide sign() { return between(-1, 1) < 0 ? -1 : 1; }
  Wide within(double binades) { return std::exp2(between(-binades, binades)); }
  Wide any() { return std::exp2(between(lowest, highest)); }

 private:
  perf::Random random_;
};

template <class Real, std::size_t Inputs>
class Sweep {
  using Limits = std::numeric_limits<Real>;

 public:
  using Reference = std::function<Answer(const Wides&)>;

  /// Keeps a case if its inputs are 0 or normal numbers, and its results do not overflow. Each
  /// result may be off by `units` roundings of itself, of its terms, and of each input but the
  /// `exact` first.
  void add(Wides in, const Reference& reference, double units, std::size_t exact = 0) {
    if (!Sizes<Real>::holds(in)) return;
    for (Wide& x : in) x = static_cast<Real>(x);
    const Answer answer = reference(in);
    Case own{in, answer.values, answer.terms};
    for (std::size_t o = 0; o < own.right.size(); ++o) {
      own.allowed[o] += std::abs(own.right[o]);
      if (!(own.allowed[o] < Limits::max() / 4)) return;
      own.allowed[o] *= Limits::epsilon();
    }
    for (std::size_t i = exact; i < Inputs; ++i) {
      Wides moved = in;
      moved[i] *= 1 + Wide{Limits::epsilon()};
      const Wides values = reference(moved).values;
      for (std::size_t o = 0; o < values.size(); ++o) {
        own.allowed[o] += std::abs(values[o] - own.right[o]);
      }
    }
    for (Wide& allowed : own.allowed) allowed = units * (allowed + Limits::denorm_min());
    for (std::size_t i = 0; i < Inputs; ++i) columns_[i].push_back(static_cast<Real>(in[i]));
    cases_.push_back(std::move(own));
  }

  [[nodiscard]] const Columns<Real, Inputs>& inputs() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return cases_.size(); }

  /// Says what is wrong, or nothing. An output past the reference's is `converged`.
  template <std::size_t Outputs>
  [[nodiscard]] std::string fault(const Columns<Real, Outputs>& found) const {
    std::ostringstream first;
    first.precision(Limits::max_digits10);
    int wrong = 0;
    for (std::size_t c = 0; c < cases_.size(); ++c) {
      const auto& [in, right, allowed] = cases_[c];
      for (std::size_t o = 0; o < Outputs; ++o) {
        const Wide wanted = o < right.size() ? right[o] : 1;
        if (std::abs(found[o][c] - wanted) <= (o < right.size() ? allowed[o] : 0)) continue;
        if (++wrong > 3) break;
        first << "\noutput " << o << " is " << found[o][c] << ", not " << wanted << ", for";
        for (const Wide x : in) first << ' ' << static_cast<Real>(x);
        break;
      }
    }
    return wrong == 0 ? "" : std::to_string(wrong) + " of " + std::to_string(size()) + first.str();
  }

  template <std::size_t Outputs, class Space, class Kernel>
  void check_on(const Space& space, const Kernel& kernel) const {
    CHECK(fault(transformed<Outputs>(space, branching, kernel, columns_)) == "");
    CHECK(fault(transformed<Outputs>(space, flattened, kernel, columns_)) == "");
  }

  template <std::size_t Outputs, class Kernel>
  void check(const Kernel& kernel) const {
    on_test_space([&](auto space) { check_on<Outputs>(space, kernel); });
  }

 private:
  struct Case {
    Wides in, right, allowed;
  };

  Columns<Real, Inputs> columns_;
  std::vector<Case> cases_;
};

}  // namespace lockstep::test
