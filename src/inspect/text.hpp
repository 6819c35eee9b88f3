#pragma once

// The library's one copy of {fmt}, which the tool shares.

#include "core/formatted.hpp"

namespace lockstep::inspect {

using detail::formatted;

}  // namespace lockstep::inspect
