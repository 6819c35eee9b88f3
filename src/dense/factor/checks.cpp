#include "dense/factor/checks.hpp"

#include <limits>
#include <string>

#include "core/formatted.hpp"

namespace lockstep::detail {

constexpr const char* not_finite_cause =
    "A holds Inf or NaN, or overflows: the pivot is not finite";

namespace lu {

void check_order(const Checks& checks, const Footprint& a) {
  constexpr Index most = std::numeric_limits<int>::max() - 1024;
  if (a.rows <= most) return;
  checks.refuse("A has {} rows; it may have at most {}", a.rows, most);
}

void check_system(const Checks& checks, const Footprint& a, const Footprint& b) {
  checks.square(a);
  checks.beside(true, {"B", b}, a.rows);
}

void check_pivots(const Checks& checks, const Footprint& a, const Footprint& pivots) {
  check_order(checks, a);
  const Index needed = lesser(a.rows, a.cols);
  if (pivots.rows < needed) {
    checks.refuse("pivots has {} entries; it must have at least {}", pivots.rows, needed);
  }
  if (needed > 1 && pivots.row_stride != 1) {
    checks.refuse("pivots has a stride of {}; it must be contiguous", pivots.row_stride);
  }
}

void check_swaps(const Checks& checks, std::span<const int> pivots) {
  for (std::size_t i = 0; i < pivots.size(); ++i) {
    if (pivots[i] >= 1 && pivots[i] <= std::ssize(pivots)) continue;
    checks.refuse("pivots({}) is {}; it must be from 1 to {}, as getrf leaves it", i, pivots[i],
                  pivots.size());
  }
}

void report(const Checks& checks, const Faults& faults, const char* with_zero) {
  const Index column = faults.first();
  if (column == 0) return;
  const std::string cause =
      column == faults.zero ? formatted("A {}: the pivot is zero", with_zero) : not_finite_cause;
  throw SingularMatrix(checks.message(formatted("{} in column {}", cause, column)), column);
}

}  // namespace lu

void cholesky::report(const Checks& checks, const Faults& faults) {
  const Index column = faults.first();
  if (column == 0) return;
  const char* const cause = column == faults.not_finite
                                ? not_finite_cause
                                : "A is not positive definite: the pivot is not positive";
  throw NotPositiveDefinite(checks.message(formatted("{} in column {}", cause, column)), column);
}

}  // namespace lockstep::detail
