#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <string>

namespace lockstep {

/// What lockstep::reduced_equation has derived. `<<` prints the text and the counts.
struct Equation {
  std::string text;  ///< a statement for each line; x1... are the inputs and y1... the outputs

  /// How often each operation occurs, by its name in the text. A loop's body counts once.
  std::map<std::string, int, std::less<>> counts;
};

std::ostream& operator<<(std::ostream& out, const Equation& equation);

}  // namespace lockstep
