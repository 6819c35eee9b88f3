#pragma once

// Symmetric eigenproblems that are too large for the QL method: a reduction to a tridiagonal
// matrix, divide and conquer from its leaves up, and the reflectors applied in panels. A
// `Processor` runs the steps for all matrices of a slice:
//
//   Real                                a plain number, or lanes
//   tridiagonalise(slice)               see reduction.hpp
//   run(job)                            a batch of small systems
//   multiply(batch)
//   each(problems, items, step)         step(problem, item)
//   in_lanes(problems, items, step)     the same for adjacent items, which may be done twice

#include <utility>

#include <lockstep/small/detail/large_eigen/merge.hpp>
#include <lockstep/small/detail/large_eigen/slice.hpp>

namespace lockstep::detail::small {

template <class T>
Stored<T> stored_by_rows(T* data, Index count, Index rows, Index cols) {
  return {data, count, rows, cols, {rows * cols, cols, 1}};
}

/// C = alpha A B + beta C
template <class Processor, class T>
void multiply(const Processor& processor, T alpha, const Stored<T>& a, const Stored<T>& b, T beta,
              const Stored<T>& c) {
  processor.multiply({{c.count, c.rows, c.cols, a.cols},
                      alpha,
                      a.read_only().under(Op::none),
                      b.read_only().under(Op::none),
                      beta,
                      c.under(Op::none)});
}

template <class Processor, class T>
void solve_leaves(const Processor& processor, const EigenSlice<T>& slice) {
  const EigenWorkspace<T>& work = slice.work;
  const Index count = work.count * work.leaves;
  const int order = work.leaf_order();
  processor.each(work.count, 1, BoundNorm<T>{slice});
  processor.each(work.count, work.padded, TearLeaves<T>{slice});
  processor.run({.routine = Routine::syev,
                 .numbers = {{stored_by_rows(work.vectors, count, order, order), true, true},
                             {stored_by_rows(work.values, count, order, 1), false, true}},
                 .status = stored_by_rows(work.leaf_status, count, 1, 1),
                 .settings = {.wants_vectors = true}});
}

template <class Processor, class T>
void merge_halves(const Processor& processor, EigenWorkspace<T>& work, int half,
                  bool wants_vectors) {
  using Real = typename Processor::Real;
  const Merges<T> merges{work, half};
  const int order = merges.order();
  const Index count = work.count * work.padded / order;
  processor.each(count, order, SortTerms<T>{merges});
  processor.each(count, 1, Deflate<T>{merges});
  processor.in_lanes(count, order, FindRoots<Real>{merges});
  processor.in_lanes(count, order, SortValues<Real>{merges});
  if (!wants_vectors) return;
  processor.in_lanes(count, order, FitZ<Real>{merges});
  processor.in_lanes(count, order, FormVectors<Real>{merges});
  multiply(processor, T(1), stored_by_rows(work.vectors, 2 * count, half, half),
           stored_by_rows(work.spare[0], 2 * count, half, order), T(0),
           stored_by_rows(work.spare[1], 2 * count, half, order));
  std::swap(work.vectors, work.spare[1]);
}

/// Turns the tridiagonal matrix's eigenvectors into those of A.
template <class Processor, class T>
void apply_reflectors(const Processor& processor, const EigenWorkspace<T>& work) {
  const Index n = work.order;
  const Index width = work.panel;
  const Stored<T> reflectors{work.reflectors, work.count, n, n, {work.square(), work.pitch, 1}};
  const auto panel = [&](Index p) {
    return reflectors.block(p * width, p * width, n - p * width, lesser(width, n - 1 - p * width));
  };
  const auto square_of = [&](T* squares, Index p) {
    const Index order = panel(p).cols;
    const batched::Steps steps{work.panels() * width * width, 1, width};
    return Stored<T>{squares + p * width * width, work.count, order, order, steps};
  };
  for (Index p = 0; p < work.panels(); ++p) {
    multiply(processor, T(1), panel(p).transposed(), panel(p), T(0), square_of(work.products, p));
  }
  processor.in_lanes(work.count * work.panels(), work.panel,
                     FormTriangles<typename Processor::Real>{work});

  const Stored<T> vectors = stored_by_rows(work.vectors, work.count, work.padded, work.padded);
  for (Index p = work.panels() - 1; p >= 0; --p) {
    const Stored<T> v = panel(p);
    const Stored<T> below = vectors.block(p * width, 0, v.rows, n);
    const auto weights = [&](int which) {
      return stored_by_rows(work.spare[which], work.count, v.cols, work.pitch)
          .block(0, 0, v.cols, n);
    };
    multiply(processor, T(1), v.transposed(), below, T(0), weights(0));
    multiply(processor, T(1), square_of(work.triangles, p), weights(0), T(0), weights(1));
    multiply(processor, T(-1), v, weights(1), T(1), below);
  }
}

/// The order must be above that of a leaf.
template <class Processor, class T>
void divide_and_conquer(const Processor& processor, EigenSlice<T> slice, bool wants_vectors) {
  EigenWorkspace<T>& work = slice.work;
  processor.tridiagonalise(slice);
  solve_leaves(processor, slice);
  for (int half = work.leaf_order(); half < work.padded; half *= 2) {
    merge_halves(processor, work, half, wants_vectors || 2 * half < work.padded);
  }
  processor.each(work.count, work.order, StoreValues<T>{slice});
  if (!wants_vectors) return;
  apply_reflectors(processor, work);
  processor.each(work.count * work.order, work.order, StoreVectors<T>{slice});
}

}  // namespace lockstep::detail::small
