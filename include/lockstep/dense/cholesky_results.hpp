#pragma once

#include <cstdint>
#include <string>

#include <lockstep/core/error.hpp>

namespace lockstep {

/// A pivot of Cholesky's factorisation is not a positive, finite number.
class NotPositiveDefinite : public Error {
 public:
  NotPositiveDefinite(const std::string& message, std::int64_t column)
      : Error(message), column_(column) {}

  /// Of the first such pivot. It counts from 1, as LAPACK's INFO does.
  [[nodiscard]] std::int64_t column() const noexcept { return column_; }

 private:
  std::int64_t column_;
};

}  // namespace lockstep
