#pragma once

#include "inspect/types.hpp"

namespace lockstep::perf {

using inspect::ceil_div;
using inspect::DeviceProduct;
using inspect::Index;
using inspect::round_up;
using inspect::ScalarType;
using inspect::Shape;

}  // namespace lockstep::perf
