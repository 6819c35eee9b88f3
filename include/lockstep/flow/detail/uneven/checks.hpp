#pragma once

#include <cstddef>
#include <string_view>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/detail/queue.hpp>
#include <lockstep/flow/until_done_options.hpp>

namespace lockstep::detail {

/// Throws Error. `spawned_bytes` is the size of a spawned element, or 0 if the work spawns none.
void check_until_done(std::string_view label, const Queue& queue, Index count,
                      const UntilDoneOptions& options, std::size_t spawned_bytes);

[[noreturn]] void refuse_spawned(std::string_view label, Index generation, Index spawned,
                                 Index capacity);

}  // namespace lockstep::detail
