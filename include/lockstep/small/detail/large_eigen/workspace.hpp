#pragma once

// The arrays of the large eigensolver, for some matrices of one order.

#include <cstddef>

#include <lockstep/small/detail/batched/job.hpp>
#include <lockstep/small/detail/large_eigen/secular.hpp>
#include <lockstep/small/detail/rotation.hpp>

namespace lockstep::detail::small {

/// What is known of each matrix.
template <class T>
struct Summary {
  T greatest;  ///< the size of its largest entry, by which it is scaled
  T norm;      ///< a bound on that of the tridiagonal matrix, which is scaled again
  int has_failed;
};

/// An eigenvalue of one half of a merge, with its entry of z and its row in the merge's vectors.
template <class T>
struct Term {
  T pole;
  T z;
  int row;
};

/// It moves all of z from one row to another whose pole is as good as equal.
template <class T>
struct Deflation {
  Rotation<T> turn;
  int from;
  int to;
};

/// What deflation has left of a merge.
template <class T>
struct Remainder {
  int poles;
  int deflations;
  T z_squared;
};

template <class T>
struct EigenWorkspace {
  static constexpr int most_leaf_order = 16;
  static constexpr int row_multiple = 16;  ///< so that a column is whole vectors
  static constexpr int panel = 32;         ///< the reflectors that are applied together

  Index count;
  int order;
  int leaves = 1;  ///< of a matrix: a power of two
  int padded = 0;  ///< the order with uncoupled rows added, so that all leaves are alike
  int pitch = 0;

  // `square()` numbers for each matrix.
  T* reflectors = nullptr;  ///< one in each column, stored by rows
  T* vectors = nullptr;     ///< square blocks, each stored by rows
  T* spare[2] = {};

  // `padded` entries for each matrix.
  T* diagonal = nullptr;
  T* beside = nullptr;
  T* tau = nullptr;
  T* values = nullptr;
  Term<T>* sorted = nullptr;
  T* poles = nullptr;  ///< these three have the terms that are left, and then the deflated ones
  T* z = nullptr;
  int* rows = nullptr;
  Deflation<T>* deflations = nullptr;
  Root<T>* roots = nullptr;  ///< a deflated pole is its own root
  T* exact_z = nullptr;
  int* sources = nullptr;  ///< for each eigenvalue in ascending order, its root

  // `panel` squared for each panel.
  T* products = nullptr;
  T* triangles = nullptr;

  Remainder<T>* remainders = nullptr;  ///< one for each leaf is enough
  int* leaf_status = nullptr;
  Summary<T>* summaries = nullptr;
  Index bytes = 0;  ///< in all

  /// With null for `memory`, only the extents and `bytes` are of use.
  EigenWorkspace(std::byte* memory, Index matrices, int n) : count(matrices), order(n) {
    while (leaves * most_leaf_order < n) leaves *= 2;
    padded = static_cast<int>(round_up(n, leaves));
    pitch = static_cast<int>(round_up(padded, row_multiple)) | row_multiple;  // no power of two
    const auto take = [&]<class... Entries>(Index each, Entries*&... arrays) {
      ((arrays = memory == nullptr ? nullptr : reinterpret_cast<Entries*>(memory + bytes),
        bytes += round_up(count * each * sizeof(Entries), 256)),
       ...);
    };
    take(square(), reflectors, vectors, spare[0], spare[1]);
    take(padded, diagonal, beside, tau, values, sorted, poles, z, rows, deflations, roots, exact_z,
         sources);
    take(Index{panels()} * panel * panel, products, triangles);
    take(leaves, remainders, leaf_status);
    take(1, summaries);
  }

  [[nodiscard]] LOCKSTEP_INLINE Index square() const { return Index{pitch} * pitch; }
  [[nodiscard]] LOCKSTEP_INLINE int leaf_order() const { return padded / leaves; }
  [[nodiscard]] LOCKSTEP_INLINE int panels() const { return (order + panel - 2) / panel; }
};

}  // namespace lockstep::detail::small
