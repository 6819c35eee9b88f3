#include "commands/file_product.hpp"

#include <utility>

#include "support/input_error.hpp"
#include "support/text.hpp"
#include "workloads/gemm.hpp"

namespace lockstep::perf {

FileProduct::FileProduct(const std::string& a, const std::string& b)
    : a_(open_matrix(a)), b_(open_matrix(b)) {
  MatrixHeader left = a_->header();
  const MatrixHeader& right = b_->header();
  if (left.is_vector) std::swap(left.rows, left.cols);  // a row, as in NumPy
  description_ = formatted("the product of {} ({}) and {} ({})", dimensions(left.rows, left.cols),
                           left.origin, dimensions(right.rows, right.cols), right.origin);
  if (left.cols != right.rows) {
    throw InputError(
        formatted("{} is undefined: the second matrix must have {} rows", description_, left.cols));
  }
  const ScalarType type{.single = left.type.single && right.type.single,
                        .complex = left.type.complex || right.type.complex};
  shape_ = {type, left.rows, right.cols, left.cols};
  result_axes_ -= (left.is_vector ? 1 : 0) + (right.is_vector ? 1 : 0);
}

double FileProduct::bytes(bool strassen) const {
  return product_bytes(shape_.type, static_cast<double>(shape_.m), static_cast<double>(shape_.n),
                       static_cast<double>(shape_.k), strassen);
}

HostMatrix FileProduct::read(MatrixReader& reader, Index rows, Index cols) const {
  HostMatrix matrix(shape_.type, rows, cols);
  reader.read(matrix);
  return matrix;
}

}  // namespace lockstep::perf
