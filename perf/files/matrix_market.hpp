#pragma once

#include <fstream>
#include <memory>
#include <ostream>
#include <string>

#include "files/matrix_file.hpp"

namespace lockstep::perf {

std::unique_ptr<MatrixReader> open_matrix_market(const std::string& path, std::ifstream in);

/// As a general array, with the fewest digits that read back as the same numbers.
void write_matrix_market(std::ostream& out, const HostMatrix& matrix);

}  // namespace lockstep::perf
