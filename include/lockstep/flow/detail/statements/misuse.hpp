#pragma once

#include <lockstep/flow/detail/site.hpp>

namespace lockstep::detail {

/// A plain jump has left a statement that it cannot. These end the program, and name the place.
[[noreturn, gnu::cold]] void stop_at_plain_break(const char* file, int line) noexcept;
/// This one returns if an exception is on its way.
[[gnu::cold]] void stop_at_plain_return(const char* file, int line) noexcept;

/// Throws Error.
[[noreturn]] void refuse_traced_loop(Site site);

}  // namespace lockstep::detail
