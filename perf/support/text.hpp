#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lockstep::perf {

std::string lower_case(std::string_view text);

/// Text from a file, fit for a one-line message: in quotes, shortened, and in printable ASCII.
std::string excerpt(std::string_view text);

/// With control characters replaced, so that a terminal shows it as one plain line.
std::string one_line(std::string_view text);

/// Such as "3 x 4".
std::string dimensions(std::int64_t rows, std::int64_t cols);

/// Three significant digits and a decimal prefix, such as "1.25 GB" or "830 us".
std::string with_prefix(double value, std::string_view unit);

}  // namespace lockstep::perf
