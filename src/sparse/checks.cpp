#include <lockstep/sparse/detail/checks.hpp>

#include <string>

#include "core/argument_checks.hpp"

namespace lockstep::detail::sparse {

using std::to_string;

void check_extents(Index cols, const Footprints& arrays) {
  const ArgumentChecks checks("CsrMatrix");
  const auto& [offsets, columns, values] = arrays;
  if (cols < 0) checks.refuse("cols is " + to_string(cols) + "; it must not be negative");
  if (columns.rows != values.rows) {
    checks.refuse("there are " + to_string(columns.rows) + " columns and " +
                  to_string(values.rows) + " values; each entry needs one of each");
  }
  if (offsets.rows == 0 && values.rows > 0) {
    checks.refuse("row_offsets is empty; it must have one element more than there are rows");
  }
  checks.memory({{"row_offsets", offsets}, {"columns", columns}, {"values", values}}, {});
}

void check_end_offsets(Index first, Index last, const Outline& matrix) {
  if (first == 0 && last == matrix.entries) return;
  ArgumentChecks("CsrMatrix")
      .refuse("row_offsets runs from " + to_string(first) + " to " + to_string(last) +
              "; it must run from 0 to the number of values, " + to_string(matrix.entries));
}

void refuse_falling_offsets(Index row, Index begin, Index end) {
  ArgumentChecks("CsrMatrix")
      .refuse("row " + to_string(row) + " runs from " + to_string(begin) + " to " + to_string(end) +
              "; row_offsets must never fall");
}

void refuse_column(Index entry, Index column, const Outline& matrix) {
  ArgumentChecks("CsrMatrix")
      .refuse("columns(" + to_string(entry) + ") is " + to_string(column) +
              "; it must be at least 0 and less than cols, " + to_string(matrix.cols));
}

void check_spmv(const Outline& matrix, const Footprints& arrays, const Footprint& x,
                const Footprint& y, SpmvMethod method) {
  const ArgumentChecks checks("spmv");
  const auto check_length = [&](const std::string& name, Index given, Index needed) {
    if (given == needed) return;
    checks.refuse("A is " + dimensions(matrix.rows, matrix.cols) + " and " + name + " has " +
                  to_string(given) + " elements; it must have " + to_string(needed));
  };
  check_length("x", x.rows, matrix.cols);
  check_length("y", y.rows, matrix.rows);
  checks.memory({{"x", x},
                 {"A's offsets", arrays.offsets},
                 {"A's columns", arrays.columns},
                 {"A's values", arrays.values}},
                {{"y", y}});
  if (method < SpmvMethod::automatic || method > SpmvMethod::flattened) {
    checks.refuse("method is " + to_string(static_cast<int>(method)) + ", which is no SpmvMethod");
  }
}

}  // namespace lockstep::detail::sparse
