#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/text.hpp"

namespace lockstep::perf {

using inspect::formatted;

std::string lower_case(std::string_view text);

/// Text from a file, fit for a one-line message: in quotes, shortened, and in printable ASCII.
std::string excerpt(std::string_view text);

/// With control characters replaced, so that a terminal shows it as one plain line.
std::string one_line(std::string_view text);

/// Such as "3 x 4".
std::string dimensions(std::int64_t rows, std::int64_t cols);

/// So that it stays text in HTML or SVG, also as an attribute's value.
std::string escaped(std::string_view text);

std::string in_base_64(std::string_view bytes);

std::string with_decimals(double value, int decimals);

/// Such as "1.25", "12.5" or "125".
std::string as_ratio(double value);

/// Such as "1 thread" or "2 threads".
std::string counted(int count, const std::string& noun);

/// Such as "4.7.1" for 40701.
std::string dotted(int version);

/// Such as "1.5e-07".
std::string scientific(double value);

/// Such as "a, b and c". Past the `most` first, they are only counted.
std::string listed(const std::vector<std::string>& names, std::size_t most = 5);

/// Three significant digits and a decimal prefix, such as "1.25 GB" or "830 us".
std::string with_prefix(double value, std::string_view unit);

}  // namespace lockstep::perf
