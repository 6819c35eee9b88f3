#define FMT_HEADER_ONLY

#include "core/formatted.hpp"

#include <fmt/format.h>

namespace lockstep::detail {

std::string vformatted(fmt::string_view text, fmt::format_args arguments) {
  return fmt::vformat(text, arguments);
}

}  // namespace lockstep::detail
