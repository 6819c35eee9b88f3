#pragma once

#include <string>
#include <vector>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

struct HplGrid {
  Index rows;  ///< P
  Index cols;  ///< Q
};

/// The first 13 lines of HPL's input file. The rest tunes HPL's own algorithm.
struct HplInput {
  std::vector<Index> sizes;
  std::vector<Index> blocks = {};
  std::vector<HplGrid> grids = {};
  bool is_column_major = false;  ///< PMAP
  double threshold = 16;
};

/// Throws InputError, which names the line.
HplInput read_hpl_dat(const std::string& path);

}  // namespace lockstep::perf
