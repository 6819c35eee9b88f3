#pragma once

#include <span>
#include <string>
#include <type_traits>

#include <lockstep/dense/detail/planner.hpp>

namespace lockstep::detail {

template <class T>
inline constexpr bool has_tuned_engines =
    std::is_same_v<RealOf<T>, float> || std::is_same_v<RealOf<T>, double>;

/// The engines in backends/ that can run on the queue, fastest first. There may be none. The
/// processor's profile is read at the first call.
template <class T>
std::span<const RatedEngine<T>> tuned_engines(const Queue& queue);

/// For a queue that has none. The text lasts as long as the process.
const char* why_no_engine(const Queue& queue);

/// The fastest of them, for a caller that has no portable engine: a trial's witness is then the
/// CPU's engine. Throws Error if none may be used.
template <class T>
const RatedEngine<T>& best_engine(const Queue& queue);

/// The model, which names its profile.
std::string processor_of(const Queue& queue);

}  // namespace lockstep::detail
