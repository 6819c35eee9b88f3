
#include <lockstep/sparse/detail/checks.hpp>

#include <string>

#include "core/argument_checks.hpp"

namespace lockstep::detail::sparse {

void check_extents(Index cols, const Footprints& arrays) {
  const ArgumentChecks checks("CsrMatrix");
  const auto& [offsets, columns, values] = arrays;
  if (cols < 0) checks.refuse("cols is {}; it must not be negative", cols);
  if (columns.rows != values.rows) {
    checks.refuse("there are {} columns and {} values; each entry needs one of each", columns.rows,
                  values.rows);
  }
  if (offsets.rows == 0 && values.rows > 0) {
    checks.refuse("row_offsets is empty; it must have one element more than there are rows");
  }
  checks.memory({{"row_offsets", offsets}, {"columns", columns}, {"values", values}}, {});
}

void check_end_offsets(Index first, Index last, const MatrixSummary& matrix) {
  if (first == 0 && last == matrix.entries) return;
  ArgumentChecks("CsrMatrix")
      .refuse("row_offsets runs from {} to {}; it must run from 0 to the number of values, {}",
              first, last, matrix.entries);
}

void refuse_falling_offsets(Index row, Index begin, Index end) {
  ArgumentChecks("CsrMatrix")
      .refuse("row {} runs from {} to {}; row_offsets must never fall", row, begin, end);
}

void refuse_column(Index entry, Index column, const MatrixSummary& matrix) {
  ArgumentChecks("CsrMatrix")
      .refuse("columns({}) is {}; it must be at least 0 and less than cols, {}", entry, column,
              matrix.cols);
}

void check_spmv(const MatrixSummary& matrix, const Footprints& arrays, const Footprint& x,
                const Footprint& y, SpmvMethod method) {
  const ArgumentChecks checks("spmv");
  const auto check_length = [&](const std::string& name, Index given, Index needed) {
    if (given == needed) return;
    checks.refuse("A is {} and {} has {} elements; it must have {}",
                  dimensions(matrix.rows, matrix.cols), name, given, needed);
  };
  check_length("x", x.rows, matrix.cols);
  check_length("y", y.rows, matrix.rows);
  checks.memory({{"x", x},
                 {"A's offsets", arrays.offsets},
                 {"A's columns", arrays.columns},
                 {"A's values", arrays.values}},
                {{"y", y}});
  if (method < SpmvMethod::automatic || method > SpmvMethod::flattened) {
    checks.refuse("method is {}, which is no SpmvMethod", static_cast<int>(method));
  }
}

}  // namespace lockstep::detail::sparse
