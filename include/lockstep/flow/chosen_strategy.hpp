#pragma once

#include <string_view>

namespace lockstep {

/// The name of the strategy that `autotuned` has chosen for a label's latest kind of call. It is
/// empty until the first choice.
std::string_view chosen_strategy(std::string_view label);

}  // namespace lockstep
