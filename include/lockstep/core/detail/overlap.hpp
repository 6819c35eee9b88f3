#pragma once

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

/// The memory that a strided array of rank 1 to 3 covers. Strides count elements.
struct Footprint {
  const void* data;
  Index element_bytes;
  Index rows;
  Index row_stride;
  Index cols = 1;
  Index col_stride = 0;
  Index layers = 1;
  Index layer_stride = 0;

  bool operator==(const Footprint&) const = default;
};

/// Whether some byte belongs to both. Exact: interleaved blocks of one matrix do not overlap.
bool overlap(const Footprint& a, const Footprint& b);

/// Whether two different indices name the same element.
bool overlaps_itself(const Footprint& array);

}  // namespace lockstep::detail
