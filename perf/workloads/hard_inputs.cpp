#include "workloads/hard_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <utility>

namespace lockstep::perf {
namespace {

/// Where an entry lies: in a row of A or a column of B, at an inner index.
struct Spot {
  bool in_a;
  Index line;
  Index k;
  int max_exponent;  ///< of the type
};

class Dice {
 public:
  explicit Dice(Index seed) : random_(seed) {}

  /// With all 53 bits in use, even near zero.
  double positive() { return std::ldexp(static_cast<double>(random_()), -64); }
  double uniform() { return random_() % 2 == 0 ? positive() : -positive(); }
  double normal() { return normal_(random_); }

 private:
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
};

using Rule = std::function<double(Dice&, const Spot&)>;

Rule graded(double phi) {
  return [phi](Dice& dice, const Spot&) {
    const double size = std::exp(phi * dice.normal());
    return dice.uniform() / 2 * size;
  };
}

/// Uniform entries, times 2^(share * the type's largest exponent).
Rule shifted(double share_in_a, double share_in_b) {
  return [=](Dice& dice, const Spot& at) {
    return std::ldexp(dice.uniform(),
                      static_cast<int>((at.in_a ? share_in_a : share_in_b) * at.max_exponent));
  };
}

/// From -max_exponent / 4 to max_exponent / 4, in no order.
int wild_exponent(Index index, int max_exponent) {
  return static_cast<int>(index * 7919 % (max_exponent / 2)) - max_exponent / 4;
}

const std::vector<std::pair<std::string, Rule>>& hard_rules() {
  static const std::vector<std::pair<std::string, Rule>> rules{
      {"uniform", shifted(0, 0)},
      {"positive", [](Dice& dice, const Spot&) { return dice.positive(); }},
      {"normal", [](Dice& dice, const Spot&) { return dice.normal(); }},
      {"constant", [](Dice&, const Spot& at) { return at.in_a ? 0.1 : 0.7; }},
      {"graded-0.5", graded(0.5)},
      {"graded-1", graded(1)},
      {"graded-1.5", graded(1.5)},
      {"graded-2", graded(2)},
      {"graded-4", graded(4)},
      {"graded-8", graded(8)},
      {"scaled-outside",
       [](Dice& dice, const Spot& at) {
         return std::ldexp(dice.uniform(), wild_exponent(at.line, at.max_exponent));
       }},
      {"scaled-inside",
       [](Dice& dice, const Spot& at) {
         const int exponent = wild_exponent(at.k, at.max_exponent);
         return std::ldexp(dice.uniform(), at.in_a ? exponent : -exponent);
       }},
      {"triangular",
       [](Dice& dice, const Spot& at) { return at.k <= at.line ? dice.uniform() : 0; }},
      {"identity",
       [](Dice& dice, const Spot& at) {
         return !at.in_a ? dice.uniform() : at.k == at.line ? 1 : 0;
       }},
      {"zero-rows",
       [](Dice& dice, const Spot& at) { return at.line % 3 == 0 ? 0 : dice.uniform(); }},
      {"overflow", shifted(0.97, -0.04)},
      {"underflow", shifted(-0.47, -0.47)},
      {"long", shifted(0, 0)}};
  return rules;
}

HostMatrix operand_by(const Rule& rule, ScalarType type, bool is_a, Index lines, Index depth) {
  HostMatrix matrix(type, is_a ? lines : depth, is_a ? depth : lines);
#pragma omp parallel for schedule(static)
  for (Index line = 0; line < lines; ++line) {
    Dice dice(2 * line + (is_a ? 0 : 1));
    for (Index k = 0; k < depth; ++k) {
      const Spot at{is_a, line, k, type.single ? 128 : 1024};
      matrix.set(is_a ? line : k, is_a ? k : line,
                 {rule(dice, at), type.complex ? rule(dice, at) : 0});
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
