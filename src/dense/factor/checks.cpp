#include "dense/factor/checks.hpp"

#include <limits>
#include <string>

namespace lockstep::detail::lu {

using std::to_string;

void check_order(const Checks& checks, const Footprint& a) {
  constexpr Index most = std::numeric_limits<int>::max() - 1024;
  if (a.rows <= most) return;
  checks.refuse("A has " + to_string(a.rows) + " rows; it may have at most " + to_string(most));
}

void check_system(const Checks& checks, const Footprint& a, const Footprint& b) {
  checks.square(a);
  if (b.rows == a.rows) return;
  checks.refuse("B is " + dimensions(b.rows, b.cols) + "; it must have " + to_string(a.rows) +
                " rows, like A");
}

void check_pivots(const Checks& checks, const Footprint& a, const Footprint& pivots) {
  check_order(checks, a);
  const Index needed = lesser(a.rows, a.cols);
  if (pivots.rows < needed) {
    checks.refuse("pivots has " + to_string(pivots.rows) + " entries; it must have at least " +
                  to_string(needed));
  }
  if (needed > 1 && pivots.row_stride != 1) {
    checks.refuse("pivots has a stride of " + to_string(pivots.row_stride) +
                  "; it must be contiguous");
  }
}

void check_swaps(const Checks& checks, std::span<const int> pivots) {
  for (std::size_t i = 0; i < pivots.size(); ++i) {
    if (pivots[i] >= 1 && pivots[i] <= std::ssize(pivots)) continue;
    checks.refuse("pivots(" + to_string(i) + ") is " + to_string(pivots[i]) +
                  "; it must be from 1 to " + to_string(pivots.size()) + ", as getrf leaves it");
  }
}

void report(const Checks& checks, const Faults& faults) {
  const Index column = faults.first();
  if (column == 0) return;
  const char* const cause = column == faults.zero
                                ? "A is singular: the pivot is zero"
                                : "A holds Inf or NaN, or overflows: the pivot is not finite";
  throw SingularMatrix(checks.message(cause + (" in column " + to_string(column))), column);
}

}  // namespace lockstep::detail::lu
