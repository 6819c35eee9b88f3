#pragma once

// Text through {fmt}. Only formatted.cpp compiles its body, which takes seconds in each file that
// has it. As that file uses it header-only, users link no {fmt} and may have their own.

#include <string>
#include <string_view>

#define FMT_ASSERT(...) static_cast<void>(0)  // or a file would call into the library of {fmt}
#include <fmt/core.h>

namespace lockstep::detail {

std::string vformatted(fmt::string_view text, fmt::format_args arguments);

/// fmt::format
template <class... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> text, const Arguments&... arguments) {
  return vformatted(text, fmt::make_format_args(arguments...));
}

template <class Range>
std::string joined(const Range& items, std::string_view separator) {
  std::string text;
  for (std::string_view before; const auto& item : items) {
    text += formatted("{}{}", before, item);
    before = separator;
  }
  return text;
}

}  // namespace lockstep::detail
