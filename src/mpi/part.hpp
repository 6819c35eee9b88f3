#pragma once

#include <numeric>
#include <vector>

#include "mpi/distributed_matrix.hpp"

namespace lockstep::detail::mpi {

/// Some rows or columns of a local matrix, in some order.
class IndexList {
 public:
  IndexList() = default;
  IndexList(Index first, Index count) : first_(first), count_(count) {}

  void add(Index index) {
    if (count_ == 0) first_ = index;
    if (list_.empty() && index != first_ + count_) {
      list_.resize(count_);
      std::iota(list_.begin(), list_.end(), first_);
    }
    if (!list_.empty()) list_.push_back(index);
    ++count_;
  }

  [[nodiscard]] Index first() const { return first_; }
  [[nodiscard]] Index count() const { return count_; }

  /// Empty if they are consecutive.
  [[nodiscard]] const std::vector<Index>& list() const { return list_; }

 private:
  Index first_ = 0;
  Index count_ = 0;
  std::vector<Index> list_;
};

/// For each part of `other`, this rank's indices on `axis` that belong to it there. They are those
/// from `first` on, and count from there.
inline std::vector<IndexList> sorted_by_owner(const Axis& axis, const Axis& other,
                                              Index first = 0) {
  std::vector<IndexList> indices(other.parts);
  const Index begin = axis.count_below(first);
  for (Index local = begin; local < axis.count(); ++local) {
    indices[other.owner(axis.global(local))].add(local - begin);
  }
  return indices;
}

/// The entries of a local matrix in some of its rows and columns.
template <class T>
struct Part {
  Matrix<T> matrix;
  IndexList rows = {0, matrix.rows};
  IndexList cols = {0, matrix.cols};

  [[nodiscard]] Index entries() const { return rows.count() * cols.count(); }
  [[nodiscard]] Part transposed() const { return {matrix.transposed(), cols, rows}; }
  [[nodiscard]] Part<const T> read_only() const { return {matrix.read_only(), rows, cols}; }

  /// Where they lie, if that is column after column with no gap, as in a message. Otherwise null.
  [[nodiscard]] T* packed() const {
    const bool has_gaps = entries() == 0 || !rows.list().empty() || !cols.list().empty() ||
                          (rows.count() > 1 && matrix.strides.row != 1) ||
                          (cols.count() > 1 && matrix.strides.col != rows.count());
    return has_gaps ? nullptr : &matrix(rows.first(), cols.first());
  }
};

template <class T>
Matrix<T> packed_at(T* data, Index rows, Index cols) {
  return {data, rows, cols, {1, std::max<Index>(rows, 1)}};
}

}  // namespace lockstep::detail::mpi
