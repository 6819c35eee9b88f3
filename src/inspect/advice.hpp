#pragma once

// The words in which `profile` advises on a loop, so that the tool's advice agrees with them.

#include "flow/advice.hpp"

namespace lockstep::inspect {

using detail::advice_on_loop;
using detail::way_for_loop;

}  // namespace lockstep::inspect
