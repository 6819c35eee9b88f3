#pragma once

// The reduction to a tridiagonal matrix, in one pass over the trailing block for each reflector.
// Besides what workers.hpp lists, these workers offer:
//
//   sum(span, x, y)   the dot product, for every worker
//   pass(block)       A -= v w^T + w v^T, and then y = A u. It synchronises at its end.

#include <lockstep/small/detail/large_eigen/workspace.hpp>
#include <lockstep/small/detail/steps.hpp>

namespace lockstep::detail::small {

/// The rows and columns from `first` on of a matrix that is stored by columns. v and w are the
/// update that it still lacks, and u is the latest reflector. All three are zero outside the block.
template <class T>
struct TrailingBlock {
  static constexpr int vectors = 4;

  T* a;
  int pitch;
  int first;
  int order;
  T *v, *w, *u, *y;
};

/// Fills the block with the scaled matrix, or with zeros if that is not finite. Returns the size of
/// its largest entry.
template <class Workers, class T>
LOCKSTEP_FLAT T load_symmetric(const Workers& workers, const Operand<T, false>& lower,
                               const TrailingBlock<T>& block) {
  const int n = block.order;
  const Operand<T, false, 0, 0, int> room{block.y, n, 1, 1, 0};
  const T greatest = greatest_size(workers, lower, room, true);
  const T down = Scale<T>(greatest).down;
  const int rows = is_finite(greatest) ? n : 0;
  const auto whole = static_cast<int>(round_up(n, EigenWorkspace<T>::row_multiple));
  const Operand<T, false> a{block.a, whole, whole, 1, block.pitch};
  each_entry(workers, a, [&](int i, int j) {
    a(i, j) = i >= rows || j >= rows ? 0 : down * (i < j ? lower(j, i) : lower(i, j));
  });
  workers.each(a.down(), [&](int i) { block.v[i] = block.w[i] = block.u[i] = 0; });
  return greatest;
}

/// Reads the lower triangle of `given`. `room` has `pitch` numbers for each of the block's vectors.
template <class Workers, class T>
LOCKSTEP_FLAT void reduce_to_tridiagonal(const Workers& workers, const Operand<T, false>& given,
                                         const EigenWorkspace<T>& work, Index matrix, T* room) {
  constexpr T least_squares = smallest_normal<T> / epsilon<T>;  // a shorter tail is negligible
  const int n = given.rows;
  const int pitch = work.pitch;
  T* const a = work.spare[0] + matrix * work.square();
  T* const v = room;
  T* const w = v + pitch;
  T* const u = w + pitch;
  T* const y = u + pitch;
  TrailingBlock<T> block{a, pitch, 0, n, v, w, u, y};
  const T greatest = load_symmetric(workers, given, block);
  workers.once([&] { work.summaries[matrix] = {greatest, 0, 0}; });

  const Index start = matrix * work.padded;
  const Operand<T, true> reflectors{work.reflectors + matrix * work.square(), work.order,
                                    work.order, pitch, 1};
  each_entry(workers, reflectors, [&](int i, int j) { reflectors(i, j) = 0; });
  workers.each(Span<0>{n, work.padded}, [&](int i) { work.tau[start + i] = 0; });
  workers.sync();

  for (int k = 0; k < n; ++k) {
    const T* const column = a + Index{k} * pitch;
    workers.each(Span<0>{k, n}, [&](int i) { y[i] = column[i] - v[i] * w[k] - w[i] * v[k]; });
    workers.sync();

    const Span<0> rest{k + 1, n};
    const T head = k + 1 < n ? y[k + 1] : 0;
    const T squares = workers.sum(rest.from(k + 2), y, y);
    const bool reflects = squares >= least_squares;
    const T beta = reflects ? -signed_like(root_of(head * head + squares), head) : head;
    const T tau = reflects ? (beta - head) / beta : 0;
    const T reciprocal = reflects ? 1 / (head - beta) : 0;
    workers.each(rest,
                 [&](int i) { reflectors(i, k) = u[i] = i == k + 1 ? 1 : y[i] * reciprocal; });
    workers.once([&] {
      work.diagonal[start + k] = y[k];
      work.beside[start + k] = beta;
      work.tau[start + k] = tau;
      v[k] = w[k] = u[k] = 0;
    });
    workers.sync();

    if (k + 1 == n) return;
    block.first = k + 1;
    workers.pass(block);
    const T along_u = tau * workers.sum(rest, y, u) / 2;
    workers.each(rest, [&](int i) {
      w[i] = tau * (y[i] - along_u * u[i]);
      v[i] = u[i];
    });
    workers.sync();
  }
}

}  // namespace lockstep::detail::small
