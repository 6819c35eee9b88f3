#include "workloads/hard_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <utility>

namespace lockstep::perf {
namespace {

/// Where an entry lies: in a row of A or a column of B, at an inner index.
struct EntryPosition {
  bool in_a;
  Index line;
  Index k;
  Index depth;
  int max_exponent;  ///< of the type
};

class RandomSource {
 public:
  explicit RandomSource(Index seed) : random_(seed) {}

  /// With all 53 bits in use, even near zero.
  double positive() { return std::ldexp(static_cast<double>(random_()), -64); }
  double uniform() { return random_() % 2 == 0 ? positive() : -positive(); }
  double normal() { return normal_(random_); }

 private:
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
};

using Rule = std::function<double(RandomSource&, const EntryPosition&)>;

Rule graded(double phi) {
  return [phi](RandomSource& random, const EntryPosition&) {
    const double size = std::exp(phi * random.normal());
    return random.uniform() / 2 * size;
  };
}

/// Uniform entries, times 2^(share * the type's largest exponent).
Rule shifted(double share_in_a, double share_in_b) {
  return [=](RandomSource& random, const EntryPosition& at) {
    return std::ldexp(random.uniform(),
                      static_cast<int>((at.in_a ? share_in_a : share_in_b) * at.max_exponent));
  };
}

/// From -max_exponent / 4 to max_exponent / 4, in no order.
int wild_exponent(Index index, int max_exponent) {
  return static_cast<int>(index * 7919 % (max_exponent / 2)) - max_exponent / 4;
}

/// B is dense and normal.
Rule times_dense(const Rule& of_a) {
  return [of_a](RandomSource& random, const EntryPosition& at) {
    return at.in_a ? of_a(random, at) : random.normal();
  };
}

/// It falls by a factor of e^decay from the diagonal to the far corner.
Rule band(double decay) {
  return [decay](RandomSource& random, const EntryPosition& at) {
    const auto distance = static_cast<double>(std::abs(at.line - at.k));
    return random.uniform() * std::exp(-decay * distance / static_cast<double>(at.depth));
  };
}

/// Of normal scores with this deviation. Its rows add up to about 1.
Rule softmax(double deviation) {
  return [deviation](RandomSource& random, const EntryPosition& at) {
    return std::exp(deviation * (random.normal() - deviation / 2)) / static_cast<double>(at.depth);
  };
}

/// Of points in the unit square, in no order, with a correlation length of a tenth.
double covariance(RandomSource& /*random*/, const EntryPosition& at) {
  const auto gap = [&](double step) {
    const auto coordinate = [step](Index point) {
      const double far = step * static_cast<double>(point);
      return far - std::floor(far);
    };
    return (coordinate(at.line) - coordinate(at.k)) / 0.1;
  };
  const double x = gap(0.7548776662466927);
  const double y = gap(0.5698402909980532);
  return std::exp(-(x * x + y * y) / 2);
}

/// Sized as partial pivoting leaves the factors of a random matrix.
double lu_factor(RandomSource& random, const EntryPosition& at) {
  if (at.k > at.line) return 0;
  if (at.in_a) return at.k == at.line ? 1 : std::clamp(random.normal() / 4, -1.0, 1.0);
  const double growth = std::sqrt(1 + static_cast<double>(at.k) / 16);
  return growth * (at.k == at.line ? 4 : random.normal());
}

const std::vector<std::pair<std::string, Rule>>& hard_rules() {
  static const std::vector<std::pair<std::string, Rule>> hooks{
      {"uniform", shifted(0, 0)},
      {"positive", [](RandomSource& random, const EntryPosition&) { return random.positive(); }},
      {"normal", [](RandomSource& random, const EntryPosition&) { return random.normal(); }},
      {"constant", [](RandomSource&, const EntryPosition& at) { return at.in_a ? 0.1 : 0.7; }},
      {"graded-0.5", graded(0.5)},
      {"graded-1", graded(1)},
      {"graded-1.5", graded(1.5)},
      {"graded-2", graded(2)},
      {"graded-4", graded(4)},
      {"graded-8", graded(8)},
      {"scaled-outside",
       [](RandomSource& random, const EntryPosition& at) {
         return std::ldexp(random.uniform(), wild_exponent(at.line, at.max_exponent));
       }},
      {"scaled-inside",
       [](RandomSource& random, const EntryPosition& at) {
         const int exponent = wild_exponent(at.k, at.max_exponent);
         return std::ldexp(random.uniform(), at.in_a ? exponent : -exponent);
       }},
      {"triangular",
       [](RandomSource& random, const EntryPosition& at) {
         return at.k <= at.line ? random.uniform() : 0;
       }},
      {"identity",
       [](RandomSource& random, const EntryPosition& at) {
         return !at.in_a ? random.uniform() : at.k == at.line ? 1 : 0;
       }},
      {"zero-rows",
       [](RandomSource& random, const EntryPosition& at) {
         return at.line % 3 == 0 ? 0 : random.uniform();
       }},
      {"overflow", shifted(0.97, -0.04)},
      {"underflow", shifted(-0.47, -0.47)},
      {"covariance", times_dense(covariance)},
      {"triangular-dense", times_dense([](RandomSource& random, const EntryPosition& at) {
         return at.k <= at.line ? random.normal() : 0;
       })},
      {"lu", lu_factor},
      {"spectrum", times_dense([](RandomSource& random, const EntryPosition& at) {
         return random.normal() *
                std::pow(1e-12, static_cast<double>(at.k) / static_cast<double>(at.depth));
       })},
      {"band", times_dense(band(128))},
      {"band-band", band(64)},
      {"softmax", times_dense(softmax(1))},
      {"softmax-sharp", times_dense(softmax(3))},
      {"long", shifted(0, 0)}};
  return hooks;
}

HostMatrix operand_by(const Rule& rule, ScalarType type, bool is_a, Index lines, Index depth) {
  HostMatrix matrix(type, is_a ? lines : depth, is_a ? depth : lines);
#pragma omp parallel for schedule(static)
  for (Index line = 0; line < lines; ++line) {
    RandomSource random(2 * line + (is_a ? 0 : 1));
    for (Index k = 0; k < depth; ++k) {
      const EntryPosition at{is_a, line, k, depth, type.single ? 128 : 1024};
      matrix.set(is_a ? line : k, is_a ? k : line,
                 {rule(random, at), type.complex ? rule(random, at) : 0});
    }
  }
  return matrix;
}

}  // namespace

std::vector<std::string> hard_input_names() {
  std::vector<std::string> names;
  for (const auto& [name, rule] : hard_rules()) names.push_back(name);
  return names;
}

Operands hard_input(const std::string& name, ScalarType type, Index size) {
  const Rule& rule =
      std::ranges::find(hard_rules(), name, &std::pair<std::string, Rule>::first)->second;
  const Index lines = name == "long" ? std::max<Index>(size / 16, 1) : size;
  const Index depth = name == "long" ? long_depth : size;
  return {operand_by(rule, type, true, lines, depth), operand_by(rule, type, false, lines, depth)};
}

}  // namespace lockstep::perf
