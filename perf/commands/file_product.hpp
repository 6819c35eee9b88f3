#pragma once

#include <memory>
#include <string>

#include "devices/device.hpp"
#include "files/matrix_file.hpp"

namespace lockstep::perf {

/// The product of two matrix files, as far as their headers tell.
class FileProduct {
 public:
  /// Throws InputError if the product is undefined.
  FileProduct(const std::string& a, const std::string& b);

  /// Without its addresses.
  [[nodiscard]] const DeviceProduct& shape() const { return shape_; }

  /// Of memory, for the three matrices and perhaps for Strassen.
  [[nodiscard]] double bytes(bool strassen) const;

  /// For messages.
  [[nodiscard]] const std::string& description() const { return description_; }

  /// 2 for a matrix, and fewer where operands are NumPy's vectors.
  [[nodiscard]] int result_axes() const { return result_axes_; }

  /// Each may be called once.
  HostMatrix read_a() { return read(*a_, shape_.m, shape_.k); }
  HostMatrix read_b() { return read(*b_, shape_.k, shape_.n); }

 private:
  HostMatrix read(MatrixReader& reader, Index rows, Index cols) const;

  std::unique_ptr<MatrixReader> a_;
  std::unique_ptr<MatrixReader> b_;
  DeviceProduct shape_ = {};
  std::string description_;
  int result_axes_ = 2;
};

}  // namespace lockstep::perf
