#pragma once

#include <cstdint>
#include <string>

#include <lockstep/core/error.hpp>

namespace lockstep {

/// A pivot is zero, or is not a finite number.
class SingularMatrix : public Error {
 public:
  SingularMatrix(const std::string& message, std::int64_t column)
      : Error(message), column_(column) {}

  /// Of the first such pivot. It counts from 1, as the pivots and LAPACK's INFO do.
  [[nodiscard]] std::int64_t column() const noexcept { return column_; }

 private:
  std::int64_t column_;
};

/// How gesv_mixed reached its solution.
struct Refinement {
  int steps = 0;           ///< corrections after the first solution in single precision
  bool fell_back = false;  ///< to a factorisation in double precision
};

}  // namespace lockstep
