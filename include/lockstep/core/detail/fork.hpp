#pragma once

// The child of a fork has none of its parent's OpenMP threads, but GCC's runtime still counts on
// them. The thread that forked would wait for ever in its next parallel region.

#include <functional>

namespace lockstep::detail {

/// Whether this is a child's thread that has come through the fork.
bool is_forked_thread();

/// Lends that thread a new one, which can open parallel regions, and waits for it. `work` must not
/// throw. Returns false, with nothing done, if no thread can be started.
bool run_on_fresh_thread(const std::function<void()>& work);

}  // namespace lockstep::detail
