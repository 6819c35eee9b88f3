#pragma once

#include <cstdint>

#include <lockstep/flow/control.hpp>
#include <lockstep/flow/detail/philox.hpp>

namespace lockstep {

/// Two independent numbers, uniform in the open interval (0, 1).
///
/// They depend only on the seed, the key and `draw`. Those two are integers of up to 64 and 32 bits
/// that may differ between elements. The key is usually a particle's or cell's global number.
template <class Real, class Key, class Draw>
LOCKSTEP_FLAT Kokkos::Array<Real, 2> random_pair(std::uint64_t seed, const Key& key,
                                                 const Draw& draw) {
  using Word = Like<Real, std::uint32_t>;
  // Two shifts, as a key may have only 32 bits. Its high word is then its sign.
  return detail::uniform_pair<Real>(seed, Word(key), Word(key >> 16 >> 16), Word(draw));
}

/// The same, with the flow's element as the key.
template <class Real, class Source, class Draw>
LOCKSTEP_FLAT Kokkos::Array<Real, 2> random_pair(const detail::Flow<Source>& flow,
                                                 std::uint64_t seed, const Draw& draw) {
  const auto element = detail::element_words(flow);
  return detail::uniform_pair<Real>(seed, element.low, element.high,
                                    Like<Real, std::uint32_t>(draw));
}

}  // namespace lockstep
