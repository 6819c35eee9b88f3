#pragma once

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

/// The first pivots that are of no use, counted from 1, or 0 where there is none.
struct Faults {
  Index zero = 0;  ///< or, for Cholesky's method, not positive
  Index not_finite = 0;

  [[nodiscard]] Index first() const {
    return zero > 0 && not_finite > 0 ? lesser(zero, not_finite) : zero + not_finite;
  }

  /// Those of a later block, which begins after so many columns.
  void include(const Faults& later, Index columns) {
    if (zero == 0 && later.zero > 0) zero = columns + later.zero;
    if (not_finite == 0 && later.not_finite > 0) not_finite = columns + later.not_finite;
  }
};

}  // namespace lockstep::detail
