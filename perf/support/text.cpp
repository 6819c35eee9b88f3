#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>

namespace lockstep::perf {

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return std::isprint(c) == 0; }, '?');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

std::string one_line(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return shown;
}

std::string dimensions(std::int64_t rows, std::int64_t cols) {
  return formatted("{} x {}", rows, cols);
}

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char letter : one_line(text)) {
    const bool is_special = std::string_view("<>&'\"").find(letter) != std::string_view::npos;
    markup += is_special ? formatted("&#{};", int{letter}) : std::string(1, letter);
  }
  return markup;
}

std::string in_base_64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view three = bytes.substr(first, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < three.size(); ++i) {
      bits |= unsigned{static_cast<unsigned char>(three[i])} << (16 - 8 * i);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= three.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
  }
  return text;
}

std::string with_decimals(double value, int decimals) {
  return formatted("{:.{}f}", value, decimals);
}

std::string as_ratio(double value) {
  return with_decimals(value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

std::string counted(int count, const std::string& noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string dotted(int version) {
  return formatted("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
}

std::string scientific(double value) { return formatted("{:.1e}", value); }

std::string listed(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == most) return formatted("{} and {} more", text, names.size() - most);
    text += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
  }
  return text;
}

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array prefixes{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
  std::size_t prefix = 3;
  for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  for (; value > 0 && value < 0.9995 && prefix > 0; --prefix) value *= 1000;
  if (value < 99.95) return formatted("{:#.3g} {}{}", value, prefixes[prefix], unit);
  return formatted("{:.3g} {}{}", value, prefixes[prefix], unit);
}

}  // namespace lockstep::perf
