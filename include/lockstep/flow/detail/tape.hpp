#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/flow/detail/term.hpp>
#include <lockstep/flow/equation.hpp>

namespace lockstep::detail {

/// While it lives, it takes down all that this thread does with Terms.
class Tape {
 public:
  struct Step {
    enum class Kind { constant, name, operation, statement };
    Kind kind;
    std::string text;  ///< in a statement, {} stands for the next operand
    std::vector<int> operands = {};
    int depth = 0;  ///< in loops
  };

  Tape();
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  ~Tape();

  static Tape& current();

  /// A value that comes from outside, such as an input.
  Term name(const std::string& text);
  Term input(std::size_t position, const std::vector<std::int64_t>& offsets);
  Term operation(const std::string& text, const std::vector<Term>& operands);
  void statement(const std::string& text, const std::vector<Term>& operands);

  /// These return the loop's state: as its body sees it, and as it is afterwards.
  std::vector<Term> begin_loop(int limit, const std::vector<Term>& start);
  std::vector<Term> end_loop(const std::vector<Term>& next, Term done);

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  Term append(Step step);
  Term find_or_append(Step step);
  std::vector<int> steps_of(const std::vector<Term>& terms);
  std::vector<Term> state_terms(int first, std::size_t count);

  std::vector<Step> steps_;
  std::map<std::pair<std::string, std::vector<int>>, int> known_;
  std::vector<int> first_state_of_open_loops_;
  int states_ = 0;
  Tape* outer_;
};

/// The statements of a tape, and the operations that they need.
Equation equation_of(const Tape& tape);

/// "{}, {}, {}"
std::string placeholders(std::size_t count);

}  // namespace lockstep::detail
