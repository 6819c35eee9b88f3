#pragma once

#include <cstdint>

namespace lockstep::mpi {

/// How a matrix is dealt out over a Grid: in blocks, cyclically, as ScaLAPACK does.
struct Layout {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t row_block = 256;
  std::int64_t col_block = 256;
  int row_source = 0;  ///< the row of the grid that holds the first block
  int col_source = 0;  ///< likewise, the column

  /// From the nine integers of a ScaLAPACK descriptor.
  template <class Int>
  static Layout of_descriptor(const Int* descriptor) {
    return {descriptor[2],
            descriptor[3],
            descriptor[4],
            descriptor[5],
            static_cast<int>(descriptor[6]),
            static_cast<int>(descriptor[7])};
  }
};

/// A matrix, and the View that holds this rank's entries of it. The View may be larger than they.
template <class View>
struct Distributed {
  Layout layout;
  View local;
};

template <class View>
Distributed(Layout, View) -> Distributed<View>;

}  // namespace lockstep::mpi
