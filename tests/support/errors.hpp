#pragma once

#include <exception>
#include <ostream>
#include <string>

#include <lockstep/core/error.hpp>

namespace lockstep::test {

/// Compares equal to any text that contains it.
struct Has {
  std::string part;

  friend bool operator==(const std::string& text, const Has& has) {
    return text.find(has.part) != std::string::npos;
  }
  friend std::ostream& operator<<(std::ostream& out, const Has& has) {
    return out << "..." << has.part << "...";
  }
};

/// The message of what `call` throws.
template <class Exception = Error, class Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const Exception& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace lockstep::test
