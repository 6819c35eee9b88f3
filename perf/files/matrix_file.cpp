#include "files/matrix_file.hpp"

#include <cmath>
#include <fstream>
#include <iostream>
#include <utility>

#include "files/matrix_market.hpp"
#include "files/npy.hpp"
#include "files/output_file.hpp"
#include "files/text_lines.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

bool has_extension(const std::string& path, const char* extension) {
  return lower_case(path).ends_with(extension);
}

}  // namespace

std::vector<ListedEntry> MatrixReader::read_entries() {
  HostMatrix matrix(header().type, header().rows, header().cols);
  read(matrix);
  std::vector<ListedEntry> entries;
  for (int j = 0; j < matrix.cols(); ++j) {
    for (int i = 0; i < matrix.rows(); ++i) {
      if (matrix.get(i, j) != 0.0) entries.push_back({i, j, matrix.get(i, j)});
    }
  }
  return entries;
}

void require_finite(const std::string& path, Index row, Index col, std::complex<double> entry) {
  if (std::isfinite(entry.real()) && std::isfinite(entry.imag())) return;
  throw InputError(formatted("{}: the entry in row {} and column {} is not a finite number", path,
                             row + 1, col + 1));
}

HostMatrix read_finite(MatrixReader& reader, ScalarType type, const std::string& path) {
  HostMatrix matrix(type, reader.header().rows, reader.header().cols);
  reader.read(matrix);
  for (Index j = 0; j < matrix.cols(); ++j) {
    for (Index i = 0; i < matrix.rows(); ++i) require_finite(path, i, j, matrix.get(i, j));
  }
  return matrix;
}

std::string describe_system(const MatrixHeader& a, const MatrixHeader& b) {
  return formatted("the system of {} ({}) and {} ({})", dimensions(a.rows, a.cols), a.origin,
                   dimensions(b.rows, b.cols), b.origin);
}

std::unique_ptr<MatrixReader> open_matrix(const std::string& path) {
  std::ifstream in = open_input(path, "a matrix file");

  // One byte is all that can be put back into a pipe.
  constexpr int npy_mark = 0x93;
  return in.peek() == npy_mark ? open_npy(path, std::move(in))
                               : open_matrix_market(path, std::move(in));
}

void prepare_matrix_output(const std::string& path) {
  if (!has_extension(path, ".mtx") && !has_extension(path, ".npy") && !is_stream(path)) {
    throw InputError(path + ": the output's name must end in .mtx or .npy");
  }
  check_output(path);
  if (is_standard_output(path)) std::cout.rdbuf(std::cerr.rdbuf());
}

void write_matrix(const std::string& path, const HostMatrix& matrix, int rank) {
  write_output(path, [&](std::ostream& out) {
    if (has_extension(path, ".npy")) {
      write_npy(out, matrix, rank);
    } else {
      write_matrix_market(out, matrix);
    }
  });
}

}  // namespace lockstep::perf
