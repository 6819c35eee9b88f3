#pragma once

#include <cstdint>

#include <lockstep/flow/control.hpp>
#include <lockstep/flow/detail/philox.hpp>

namespace lockstep {

/// Two independent numbers, uniform in the open interval (0, 1).
///
/// They depend only on the seed, the element and `draw`, a 32-bit integer that may differ between
/// elements. So they are the same under every strategy, on every device and in any order.
template <class Real, class Flow, class Draw>
LOCKSTEP_FLAT Kokkos::Array<Real, 2> random_pair(Flow flow, std::uint64_t seed, const Draw& draw) {
  using Word = Like<Real, std::uint32_t>;
  const auto element = flow.element_words();
  const auto words = detail::philox<Word>(
      {{element.low, element.high, Word(detail::evaluate(draw)), Word(0U)}}, seed);
  return {{detail::unit_interval<Real>(words[0], words[1]),
           detail::unit_interval<Real>(words[2], words[3])}};
}

}  // namespace lockstep
