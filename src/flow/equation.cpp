// A tape as text.

#include <cctype>
#include <cstddef>
#include <ostream>

#include <lockstep/flow/detail/tape.hpp>

#include "core/formatted.hpp"

namespace lockstep {
namespace {

using Step = detail::Tape::Step;
using Kind = Step::Kind;

/// A value that is used once is written out in place, up to this length.
constexpr std::size_t longest_in_place = 60;

/// C's, except that bit operations always get brackets. Names and calls bind tightest.
constexpr int tightest = 9;
int precedence(const Step& step) {
  const std::string& sign = step.text;
  if (step.kind != Kind::operation || std::isalpha(sign[0]) != 0) return tightest;
  if (step.operands.size() == 1) return 5;
  if (sign == "*" || sign == "/") return 4;
  if (sign == "+" || sign == "-") return 3;
  return sign == "<" || sign == "<=" || sign == "==" || sign == "!=" ? 2 : 1;
}

struct Subexpression {
  std::string text;
  int precedence = tightest;

  [[nodiscard]] std::string binding_at(int needed) const {
    return precedence >= needed ? text : "(" + text + ")";
  }
};

std::string filled_in(std::string text, const Step& step,
                      const std::vector<Subexpression>& subexpressions) {
  std::size_t at = 0;
  for (const int operand : step.operands) {
    at = text.find("{}", at);
    text.replace(at, 2, subexpressions[operand].text);
    at += subexpressions[operand].text.size();
  }
  return text;
}

Subexpression phrase_of(const Step& step, const std::vector<Subexpression>& subexpressions) {
  if (step.kind == Kind::statement) return {filled_in(step.text, step, subexpressions)};
  if (step.kind != Kind::operation) return {step.text};
  const int own = precedence(step);
  if (own == tightest) {
    return {step.text + filled_in("(" + detail::placeholders(step.operands.size()) + ")", step,
                                  subexpressions)};
  }
  const std::string right = subexpressions[step.operands.back()].binding_at(own + 1);
  if (step.operands.size() == 1) return {step.text + right, own};
  const std::string left = subexpressions[step.operands[0]].binding_at(own < 3 ? own + 1 : own);
  return {detail::formatted("{} {} {}", left, step.text, right), own};
}

/// Only statements, and what they need, are used at all.
std::vector<int> count_uses(const std::vector<Step>& steps) {
  std::vector<int> uses(steps.size());
  for (std::size_t s = steps.size(); s-- > 0;) {
    if (steps[s].kind == Kind::statement) uses[s] = 1;
    if (uses[s] == 0) continue;
    // What a loop uses from outside counts twice, so that it is not written inside.
    for (const int operand : steps[s].operands) {
      uses[operand] += steps[operand].depth == steps[s].depth ? 1 : 2;
    }
  }
  return uses;
}

}  // namespace

Equation detail::equation_of(const Tape& tape) {
  const std::vector<Step>& steps = tape.steps();
  const std::vector<int> uses = count_uses(steps);
  std::vector<Subexpression> subexpressions(steps.size());
  Equation equation;
  int temporaries = 0;
  for (std::size_t s = 0; s < steps.size(); ++s) {
    if (uses[s] == 0) continue;
    const Step& step = steps[s];
    const std::string indent(2 * static_cast<std::size_t>(step.depth), ' ');
    subexpressions[s] = phrase_of(step, subexpressions);
    if (step.kind == Kind::statement) equation.text += indent + subexpressions[s].text + '\n';
    if (step.kind != Kind::operation) continue;

    ++equation.counts[step.text];
    if (uses[s] > 1 || subexpressions[s].text.size() > longest_in_place) {
      const std::string name = detail::formatted("t{}", ++temporaries);
      equation.text.append(indent).append(name).append(" = ").append(subexpressions[s].text) +=
          '\n';
      subexpressions[s] = {name};
    }
  }
  return equation;
}

std::ostream& operator<<(std::ostream& out, const Equation& equation) {
  out << equation.text << "operations:";
  const char* separator = " ";
  for (const auto& [operation, count] : equation.counts) {
    out << std::exchange(separator, ", ") << std::to_string(count) << ' ' << operation;
  }
  return out << (equation.counts.empty() ? " none\n" : "\n");
}

}  // namespace lockstep
