#pragma once

#include <fstream>
#include <memory>
#include <ostream>
#include <string>

#include "files/matrix_file.hpp"

namespace lockstep::perf {

std::unique_ptr<MatrixReader> open_npy(const std::string& path, std::ifstream in);

/// A rank below 2 drops axes of extent one.
void write_npy(std::ostream& out, const HostMatrix& matrix, int rank);

}  // namespace lockstep::perf
