#pragma once

#include <lockstep/small/detail/arguments.hpp>

namespace lockstep {

/// The first rows and columns of a local array, for a size that is only known at run time.
template <class Array>
LOCKSTEP_INLINE detail::small::Leading<Array> leading(Array& array, int rows, int cols = 1) {
  return {array, rows, cols};
}

}  // namespace lockstep
