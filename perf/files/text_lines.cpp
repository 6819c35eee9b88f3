#include "files/text_lines.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

constexpr std::size_t longest_line = std::size_t{1} << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

/// Fortran writes 1.5D3, and drops the letter from a long exponent: 1.5-100.
std::string with_c_exponent(std::string_view word) {
  std::string text(word);
  const std::size_t end = text.find_first_not_of("0123456789.", 1);
  if (end == std::string::npos) return text;
  if (text[end] == 'D' || text[end] == 'd') {
    text[end] = 'e';
  } else if ((text[end] == '+' || text[end] == '-') && text.find('.') < end &&
             text.size() - end == 4) {
    text.insert(end, 1, 'e');
  }
  return text;
}

/// The digits before any exponent, without the zeros at either end.
std::string significant_digits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eEdD")));
  std::erase_if(digits, [](unsigned char c) { return std::isdigit(c) == 0; });
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

}  // namespace

std::ifstream open_input(const std::string& path, const char* kind) {
  std::error_code unknown;
  if (std::filesystem::is_directory(path, unknown)) {
    throw InputError(path + ": this is a folder, not " + kind);
  }
  std::ifstream in(path, std::ios::binary);
  if (!in) throw InputError(path + ": cannot open: " + std::strerror(errno));
  return in;
}

TextLines::TextLines(std::string path, std::ifstream in)
    : path_(std::move(path)), in_(std::move(in)) {}

bool TextLines::read_line() {
  constexpr int end_of_file = std::char_traits<char>::eof();
  std::streambuf& source = *in_.rdbuf();
  if (source.sgetc() == end_of_file) return false;
  ++number_;
  line_.clear();
  for (int c = source.sbumpc(); c != end_of_file && c != '\n'; c = source.sbumpc()) {
    if (c == '\r') {
      if (source.sgetc() == '\n') source.sbumpc();
      break;
    }
    if (line_.size() == longest_line) fail("the line is longer than the limit of 1 MiB");
    line_.push_back(static_cast<char>(c));
  }
  if (number_ == 1 && line_.starts_with(byte_order_mark)) line_.erase(0, byte_order_mark.size());
  // Text that was copied from a web page has these.
  for (auto at = line_.find(no_break_space); at != std::string::npos;
       at = line_.find(no_break_space, at)) {
    line_.replace(at, no_break_space.size(), no_break_space.size(), ' ');
  }
  return true;
}

void TextLines::split(std::string_view text) {
  words_.clear();
  for (const auto* start = std::ranges::find_if_not(text, is_blank); start != text.end();) {
    const auto* end = std::find_if(start, text.end(), is_blank);
    words_.emplace_back(start, end);
    start = std::find_if_not(end, text.end(), is_blank);
  }
}

bool TextLines::next() {
  words_.clear();
  while (words_.empty() && read_line()) split(line_);
  return !words_.empty();
}

bool TextLines::next_data(char comment) {
  words_.clear();
  while (words_.empty() && read_line()) {
    split(std::string_view(line_).substr(0, line_.find(comment)));
  }
  return !words_.empty();
}

std::string TextLines::place() const {
  return formatted("{}:{}", path_, std::max<Index>(number_, 1));
}

void TextLines::fail(const std::string& cause) const {
  throw InputError(place() + ": " + (line_.find('\0') == std::string::npos ? cause : not_utf_8));
}

Index TextLines::count(std::string_view word, const char* what) const {
  const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
  Index value = 0;
  const auto [end, status] = std::from_chars(digits.begin(), digits.end(), value);
  if (status == std::errc() && end == digits.end() && value >= 0) return value;
  fail(std::string(what) + " " + excerpt(word) +
       (status == std::errc::result_out_of_range ? " does not fit in 64 bits"
                                                 : " is not a whole number of 0 or more"));
}

double TextLines::real(std::string_view word) const {
  const std::string text = with_c_exponent(word);
  char* end = nullptr;
  errno = 0;
  const double value = std::strtod(text.c_str(), &end);
  if (end != text.c_str() + text.size()) {
    const bool has_comma = word.find(',') != std::string_view::npos;
    fail(excerpt(word) + " is not a number" +
         (has_comma ? "; use a decimal point, and spaces between numbers" : ""));
  }
  if (errno == ERANGE && std::isinf(value)) fail(excerpt(word) + " is too large for a double");
  return value;
}

double TextLines::integer(std::string_view word) const {
  const double value = real(word);
  if (!std::isfinite(value) || value != std::trunc(value)) {
    fail(excerpt(word) + " is not an integer, as the first line promises");
  }
  if (std::fabs(value) >= 0x1p53 &&
      significant_digits(word) != significant_digits(std::to_string(value))) {
    fail("the integer " + excerpt(word) + " has too many digits for a double to hold exactly");
  }
  return value;
}

}  // namespace lockstep::perf
