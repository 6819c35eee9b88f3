#include <lockstep/sparse/detail/checks.hpp>

#include <string>

#include "core/argument_checks.hpp"

namespace lockstep::detail::sparse {

MatrixSummary check_extents(const char* routine, Index block, Index cols,
                            const Footprints& arrays) {
  constexpr Index most_block = 1024;
  const ArgumentChecks checks(routine);
  const auto& [offsets, columns, values] = arrays;
  if (cols < 0) checks.refuse("cols is {}; it must not be negative", cols);
  if (block < 1 || block > most_block) {
    checks.refuse("block_size is {}; it must be from 1 to {}", block, most_block);
  }
  if (columns.rows * block * block != values.rows) {
    checks.refuse("there are {} columns and {} values; each {}", columns.rows, values.rows,
                  block == 1 ? "entry needs one of each"
                             : formatted("block needs one column and {} values", block * block));
  }
  if (offsets.rows == 0 && values.rows > 0) {
    checks.refuse("row_offsets is empty; it must have one element more than there are rows");
  }
  checks.memory({{"row_offsets", offsets}, {"columns", columns}, {"values", values}}, {});
  // Kokkos Kernels stores no offset for a matrix without rows.
  return {offsets.rows > 0 ? offsets.rows - 1 : 0, cols, columns.rows, MatrixSummary::unknown,
          block};
}

void check_end_offsets(const char* routine, Index first, Index last, const MatrixSummary& matrix) {
  if (first == 0 && last == matrix.entries) return;
  ArgumentChecks(routine).refuse(
      "row_offsets runs from {} to {}; it must run from 0 to the number of {}, {}", first, last,
      matrix.block == 1 ? "values" : "blocks", matrix.entries);
}

void refuse_falling_offsets(const char* routine, Index row, Index begin, Index end) {
  ArgumentChecks(routine).refuse("row {} runs from {} to {}; row_offsets must never fall", row,
                                 begin, end);
}

void refuse_column(const char* routine, Index entry, Index column, const MatrixSummary& matrix) {
  ArgumentChecks(routine).refuse("columns({}) is {}; it must be at least 0 and less than cols, {}",
                                 entry, column, matrix.cols);
}

void check_transposable(const MatrixSummary& matrix, Index highest_column) {
  if (matrix.rows - 1 <= highest_column) return;
  ArgumentChecks("spmv").refuse(
      "A has {} rows; to transpose it, the type of its columns must hold their numbers",
      matrix.rows);
}

Op check_spmv(const char* routine, const char* mode, const MatrixSummary& matrix,
              const Footprints& arrays, const Footprint& x, const Footprint& y, SpmvMethod method) {
  const ArgumentChecks checks(routine);
  const auto op = static_cast<Op>(checks.choice("mode", mode, "NTHC"));
  const Index rows = matrix.rows * matrix.block;
  const Index cols = matrix.cols * matrix.block;
  const auto check_length = [&](const char* name, const Footprint& vector, Index needed) {
    if (vector.rows == needed) return;
    checks.refuse("A is {}{} and {} has {} {}; it must have {}", dimensions(rows, cols),
                  transposes(op) ? ", transposed," : "", name, vector.rows,
                  vector.cols == 1 ? "elements" : "rows", needed);
  };
  check_length("x", x, transposes(op) ? rows : cols);
  check_length("y", y, transposes(op) ? cols : rows);
  if (x.cols != y.cols) {
    checks.refuse("x has {} columns and y has {}; they must have as many", x.cols, y.cols);
  }
  checks.memory({{"x", x},
                 {"A's offsets", arrays.offsets},
                 {"A's columns", arrays.columns},
                 {"A's values", arrays.values}},
                {{"y", y}});
  if (method < SpmvMethod::automatic || method > SpmvMethod::flattened) {
    checks.refuse("method is {}, which is no SpmvMethod", static_cast<int>(method));
  }
  return op;
}

}  // namespace lockstep::detail::sparse
