#pragma once

#include <span>
#include <type_traits>

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::detail {

template <class T>
inline constexpr bool has_tuned_engines =
    std::is_same_v<RealOf<T>, float> || std::is_same_v<RealOf<T>, double>;

/// The engines in backends/ that can run on the queue, fastest first. There may be none.
template <class T>
std::span<const Engine<T>* const> tuned_engines(const Queue& queue);

}  // namespace lockstep::detail
