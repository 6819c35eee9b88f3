#pragma once

#include <lockstep/flow/detail/site.hpp>

namespace lockstep::detail {

/// A plain jump has left a statement that it cannot. These end the program, and name the place.
[[noreturn, gnu::cold]] void stop_at_plain_break(const char* file, int line);
[[gnu::cold]] void stop_at_plain_return(const char* file,
                                        int line);  ///< unless an exception is on its way

/// Throws Error.
[[noreturn]] void refuse_traced_loop(Site site);

}  // namespace lockstep::detail
