#pragma once

#include <memory>
#include <string>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

struct MatrixHeader {
  Index rows = 0;
  Index cols = 0;
  ScalarType type;         ///< the smallest that holds the entries
  bool is_vector = false;  ///< a one-dimensional array, described here as a column
  std::string origin;      ///< the file, and the line that gives the size
};

/// A file whose header has been read, so that its size can be judged before anything is allocated.
/// Whatever is wrong with the file is thrown as an InputError that names it.
class MatrixReader {
 public:
  virtual ~MatrixReader() = default;

  [[nodiscard]] virtual const MatrixHeader& header() const = 0;

  /// Fills a matrix of zeros that has the header's shape. A vector may also fill a row.
  virtual void read(HostMatrix& matrix) = 0;
};

/// Opens a Matrix Market or .npy file. Its content decides which, not its name.
std::unique_ptr<MatrixReader> open_matrix(const std::string& path);

/// Throws InputError unless write_matrix can be expected to succeed. If the matrix is to go to
/// standard output, the tool's own lines go to standard error from now on.
void prepare_matrix_output(const std::string& path);

/// Writes .mtx or .npy, as the name says. `rank` is the number of axes that a .npy file gets.
void write_matrix(const std::string& path, const HostMatrix& matrix, int rank = 2);

}  // namespace lockstep::perf
