#pragma once

#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// In binary mode. Throws InputError, which for a folder says what `kind` of file is wanted.
std::ifstream open_input(const std::string& path, const char* kind);

/// The cause to give for a file that has a zero byte, which no text in UTF-8 does.
inline constexpr const char* not_utf_8 =
    "this is not UTF-8 text; if it was saved as UTF-16 or \"Unicode\", save it as UTF-8";

/// A text file as lines of words, with numbers as C and Fortran print them. Errors name the line.
class TextLines {
 public:
  TextLines(std::string path, std::ifstream in);

  /// Moves to the next line that is not blank. False at the end of the file.
  bool next();

  /// Likewise, but drops everything from a `comment` character to the end of its line.
  bool next_data(char comment);

  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }

  [[nodiscard]] Index number() const { return number_; }

  /// Such as "a.mtx:3".
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(const std::string& cause) const;

  /// A whole number that is not negative. `what` names it in an error.
  [[nodiscard]] Index count(std::string_view word, const char* what) const;
  [[nodiscard]] double real(std::string_view word) const;

  /// A whole number that a double holds exactly.
  [[nodiscard]] double integer(std::string_view word) const;

 private:
  bool read_line();
  void split(std::string_view text);

  std::string path_;
  std::ifstream in_;
  Index number_ = 0;
  std::string line_;
  std::vector<std::string_view> words_;
};

}  // namespace lockstep::perf
