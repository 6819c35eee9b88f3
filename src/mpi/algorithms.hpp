#pragma once

// The distributed algorithms. Their arguments are checked and agreed. Each is called by all ranks
// together, within Call::run.

#include <span>

#include "mpi/node.hpp"

namespace lockstep::detail::mpi {

template <class T>
struct Multiplication {
  Op op_a;
  Op op_b;
  T alpha;
  DistributedMatrix<const T> a;
  DistributedMatrix<const T> b;
  T beta;
  DistributedMatrix<T> c;
};

template <class T>
GemmInfo multiply(Node<T>& node, const Multiplication<T>& product);

/// What a Node for factor() or find_faults() is made with.
template <class T>
Footprint largest_panel(const DistributedMatrix<T>& a) {
  if (a.is_alone()) return a.local.footprint();
  return packed_at<T>(nullptr, a.rows.extent, lesser(a.cols.block, a.cols.extent)).footprint();
}

template <class T>
Faults factor(Node<T>& node, const DistributedMatrix<T>& a, std::span<int> pivots);

/// Of the lower triangle.
template <class T>
Faults factor_cholesky(Node<T>& node, const DistributedMatrix<T>& a);

/// The faults on the diagonal of a distributed matrix.
template <class T>
Faults find_faults(Node<T>& node, const DistributedMatrix<const T>& factors);

/// The first of each kind on any rank.
Faults first_of_all(Agreement& agreement, const Faults& own);

template <class T>
void solve_factored(Node<T>& node, Op op, const DistributedMatrix<const T>& factors,
                    std::span<const int> pivots, const DistributedMatrix<T>& b);

/// Solves with one triangle of op(factors).
template <class T>
void solve_triangle(Node<T>& node, Op op, bool is_lower, const DistributedMatrix<const T>& factors,
                    const DistributedMatrix<T>& b);

}  // namespace lockstep::detail::mpi
