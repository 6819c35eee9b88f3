#include <array>
#include <charconv>

#include <lockstep/flow/detail/tape.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail {
namespace {

using Kind = Tape::Step::Kind;

thread_local Tape* current_tape = nullptr;

std::string shortest_text(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string state_name(int number) { return formatted("s{}", number + 1); }

std::string state_list(int first, std::size_t count) {
  std::string list;
  for (int s = 0; s < static_cast<int>(count); ++s) {
    list += (s > 0 ? ", " : "") + state_name(first + s);
  }
  return list;
}

}  // namespace

Term Term::record(const char* operation, std::initializer_list<Term> operands) {
  return Tape::current().operation(operation, operands);
}

std::string placeholders(std::size_t count) {
  std::string list;
  for (std::size_t i = 0; i < count; ++i) list += i > 0 ? ", {}" : "{}";
  return list;
}

Tape::Tape() : outer_(std::exchange(current_tape, this)) {}
Tape::~Tape() { current_tape = outer_; }
Tape& Tape::current() { return *current_tape; }

Term Tape::name(const std::string& text) { return find_or_append({Kind::name, text}); }

Term Tape::input(std::size_t position, const std::vector<std::int64_t>& offsets) {
  if (offsets.empty()) return name(formatted("x{}", position));
  return name(formatted("x{}({})", position, joined(offsets, ", ")));
}

Term Tape::operation(const std::string& text, const std::vector<Term>& operands) {
  if (operands.empty()) return name(text);
  const std::vector<int> of = steps_of(operands);
  const auto is = [&](std::size_t operand, const char* constant) {
    return steps_[of[operand]].text == constant;
  };
  // What any compiler would fold.
  if (text == "select" && (of[1] == of[2] || is(0, "true"))) return operands[1];
  if (text == "select" && is(0, "false")) return operands[2];
  if (text == "&" && (is(0, "true") || is(1, "false"))) return operands[1];
  if (text == "&" && (is(1, "true") || is(0, "false"))) return operands[0];
  if (text == "|" && (is(0, "false") || is(1, "true"))) return operands[1];
  if (text == "|" && (is(1, "false") || is(0, "true"))) return operands[0];
  if (text == "!" && (is(0, "true") || is(0, "false"))) {
    return name(is(0, "true") ? "false" : "true");
  }
  if (text == "!" && is(0, "!")) return {steps_[of[0]].operands[0]};
  if (text == "select" && is(0, "!")) {
    return operation(text, {{steps_[of[0]].operands[0]}, operands[2], operands[1]});
  }
  return find_or_append({Kind::operation, text, of});
}

void Tape::statement(const std::string& text, const std::vector<Term>& operands) {
  append({Kind::statement, text, steps_of(operands)});
}

std::vector<Term> Tape::begin_loop(int limit, const std::vector<Term>& start) {
  const int first = std::exchange(states_, states_ + static_cast<int>(start.size()));
  statement(state_list(first, start.size()) + " = " + placeholders(start.size()), start);
  statement(formatted("repeat at most {} times:", limit), {});
  first_state_of_open_loops_.push_back(first);
  return state_terms(first, start.size());
}

std::vector<Term> Tape::end_loop(const std::vector<Term>& next, Term done) {
  const int first = first_state_of_open_loops_.back();
  std::vector<Term> operands = next;
  operands.push_back(done);
  statement(state_list(first, next.size()) + " = " + placeholders(next.size()) + "; stop if {}",
            operands);
  first_state_of_open_loops_.pop_back();
  return state_terms(first, next.size());
}

Term Tape::append(Step step) {
  step.depth = static_cast<int>(first_state_of_open_loops_.size());
  steps_.push_back(std::move(step));
  return {static_cast<int>(steps_.size()) - 1};
}

Term Tape::find_or_append(Step step) {
  const auto [entry, is_new] = known_.try_emplace({step.text, step.operands});
  if (is_new) entry->second = append(std::move(step)).step;
  return {entry->second};
}

std::vector<int> Tape::steps_of(const std::vector<Term>& terms) {
  std::vector<int> result;
  for (Term term : terms) {
    if (term.step < 0) term = find_or_append({Kind::constant, shortest_text(term.constant)});
    result.push_back(term.step);
  }
  return result;
}

/// New steps every time: the names stay, but the values behind them have changed.
std::vector<Term> Tape::state_terms(int first, std::size_t count) {
  std::vector<Term> terms(count);
  for (Term& term : terms) term = append({Kind::name, state_name(first++)});
  return terms;
}

}  // namespace lockstep::detail
