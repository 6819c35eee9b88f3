#include "files/sparse_file.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>

#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {

double SparseFile::bytes_for(const MatrixHeader& header) {
  const auto rows = static_cast<double>(header.rows);
  const double entries = header.most_listed.value_or(rows * static_cast<double>(header.cols));
  if (std::max(rows, entries) >= INT_MAX) {
    throw InputError(formatted("{}: a sparse matrix must have fewer than {} rows and entries",
                               header.origin, INT_MAX));
  }
  return 2 * entries * sizeof(ListedEntry) + 8 * rows;
}

SparseFile::SparseFile(MatrixReader& reader, const std::string& path)
    : offsets(reader.header().rows + 1) {
  std::vector<ListedEntry> by_row;
  std::vector<int> ends(offsets.size() + 1);
  {
    const std::vector<ListedEntry> listed = reader.read_entries();
    for (const ListedEntry& entry : listed) ++ends[entry.row + 2];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    by_row.resize(listed.size());
    for (const ListedEntry& entry : listed) by_row[ends[entry.row + 1]++] = entry;
  }
  columns.reserve(by_row.size());
  values.reserve(by_row.size());
  for (Index row = 0; row < rows(); ++row) {
    const std::span own(by_row.begin() + ends[row], by_row.begin() + ends[row + 1]);
    if (!std::ranges::is_sorted(own, {}, &ListedEntry::col)) {
      std::ranges::stable_sort(own, {}, &ListedEntry::col);
    }
    for (const ListedEntry& entry : own) {
      if (std::ssize(columns) > offsets[row] && columns.back() == entry.col) {
        values.back() += entry.value;
      } else {
        columns.push_back(entry.col);
        values.push_back(entry.value);
      }
      require_finite(path, row, entry.col, values.back());
    }
    offsets[row + 1] = static_cast<int>(columns.size());
  }
}

std::vector<double> SparseFile::values_as_parts(bool complex) const {
  std::vector<double> parts;
  parts.reserve(values.size() * (complex ? 2 : 1));
  for (const std::complex<double> value : values) {
    parts.push_back(value.real());
    if (complex) parts.push_back(value.imag());
  }
  return parts;
}

bool SparseFile::is_hermitian() const {
  for (Index row = 0; row < rows(); ++row) {
    for (int entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      const auto end = columns.begin() + offsets[columns[entry] + 1];
      const auto found = std::lower_bound(columns.begin() + offsets[columns[entry]], end, row);
      const std::complex<double> mirror =
          found != end && *found == row ? values[found - columns.begin()] : 0;
      if (std::abs(values[entry] - std::conj(mirror)) > 1e-10 * std::abs(values[entry])) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace lockstep::perf
