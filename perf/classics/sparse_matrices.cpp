#include "classics/sparse_matrices.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "classics/noise.hpp"

namespace lockstep::perf {
namespace {

SparseMatrix stencil_matrix(bool is_cubic, Index entries) {
  const double points = static_cast<double>(entries) / (is_cubic ? 27 : 5);
  const auto side = static_cast<int>(std::ceil(is_cubic ? std::cbrt(points) : std::sqrt(points)));
  const int layers = is_cubic ? side : 1;
  SparseMatrix matrix{{0}, {}, {}};
  for (int row = 0; row < side * side * layers; ++row) {
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const int dx = neighbour % 3 - 1;
      const int dy = neighbour / 3 % 3 - 1;
      const int x = row % side + dx;
      const int y = row / side % side + dy;
      const int z = row / side / side + neighbour / 9 - 1;
      const bool is_inside = std::min({x, y, z}) >= 0 && std::max(x, y) < side && z < layers;
      if (is_inside && (is_cubic || dx * dy == 0)) {
        matrix.columns.push_back((z * side + y) * side + x);
      }
    }
    matrix.offsets.push_back(static_cast<int>(matrix.columns.size()));
  }
  return matrix;
}

/// The share of rows that are longer than n falls as n^-1.2.
SparseMatrix power_law_matrix(Index entries) {
  SparseMatrix matrix{{0}, {}, {}};
  const double longest = std::floor(static_cast<double>(entries) / 64) + 1;
  for (int row = 0; matrix.offsets.back() < entries; ++row) {
    const double length = std::min(3 * std::pow(1 - random_share(1, row), -1 / 1.2), longest);
    matrix.offsets.push_back(matrix.offsets.back() + static_cast<int>(length));
  }
  matrix.columns.resize(matrix.offsets.back());
  const auto rows = static_cast<double>(matrix.rows());
#pragma omp parallel for schedule(dynamic, 1024)
  for (Index row = 0; row < matrix.rows(); ++row) {
    const auto begin = matrix.columns.begin() + matrix.offsets[row];
    const auto end = matrix.columns.begin() + matrix.offsets[row + 1];
    for (auto entry = begin; entry != end; ++entry) {
      const double share = random_share(2, entry - matrix.columns.begin());
      *entry = static_cast<int>(rows * share * share);
    }
    std::sort(begin, end);
  }
  return matrix;
}

}  // namespace

SparseMatrix sparse_matrix(const std::string& kind, Index entries) {
  SparseMatrix matrix = kind == "power-law" ? power_law_matrix(entries)
                                            : stencil_matrix(kind == "regular-27", entries);
  matrix.values.resize(matrix.columns.size());
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < std::ssize(matrix.values); ++i) matrix.values[i] = random_signed(3, i);
  return matrix;
}

}  // namespace lockstep::perf
