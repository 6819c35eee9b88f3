#pragma once

#include <cstdlib>

#include "cpu/leaves/kernels.hpp"
#include "cpu/simd.hpp"

namespace lockstep::cpu::leaves {

/// A real triangle with one right-hand side, which waits for memory. Vectors run along its lines:
/// the columns or the rows, whichever are contiguous. A block of lines is read side by side, so
/// that their misses of the cache overlap.
template <const IsaTable& Table, class T>
class TrsvKernel {
  using S = Simd<Table, T>;
  using Vector = typename S::Vector;

  static constexpr Index block = 8;

 public:
  static void solve(const detail::lu::Substitution<T>& substitution) {
    const auto& [lower, b] = substitution;
    TrsvKernel kernel(lower);
    for (Index i = 0; i < b.rows; ++i) kernel.unknown(i) = b(i, 0);
    Index k = 0;
    for (; kernel.step() == 1 && k + block <= b.rows; k += block) kernel.solve_block(k);
    for (; k < b.rows; ++k) kernel.solve_line(k);
    for (Index i = 0; i < b.rows; ++i) b(i, 0) = kernel.unknown(i);
  }

 private:
  /// A part of a line and the matching unknowns, both from their lowest address.
  struct Stretch {
    const T* entries = nullptr;
    T* unknowns = nullptr;
    Index length = 0;

    template <class Visit>
    LOCKSTEP_INLINE void each_vector(const Visit& visit) const {
      Index e = 0;
      for (; e + S::width <= length; e += S::width) visit(entries + e, unknowns + e, S::width);
      if (e < length) visit(entries + e, unknowns + e, length - e);
    }
  };

  explicit TrsvKernel(const detail::lu::Triangle<T>& lower)
      : lower_(lower),
        by_columns_(std::abs(lower.a.strides.row) <= std::abs(lower.a.strides.col)),
        lines_(by_columns_ ? lower.a : lower.a.transposed()) {}

  /// An upper triangle is read from its last entry, and the unknowns then run backwards too.
  [[nodiscard]] bool is_reversed() const { return lines_.strides.row < 0; }
  [[nodiscard]] Index step() const { return std::abs(lines_.strides.row); }
  T& unknown(Index i) { return unknowns_[is_reversed() ? lines_.rows - 1 - i : i]; }

  /// What line k holds outside the diagonal block of `order` lines that it begins.
  LOCKSTEP_INLINE Stretch beside_diagonal(Index k, Index order) {
    const Index begin = by_columns_ ? k + order : 0;
    const Index end = by_columns_ ? lines_.rows : k;
    if (begin == end) return {};
    const Index first = is_reversed() ? end - 1 : begin;
    return {&lines_(first, k), &unknown(first), end - begin};
  }

  [[nodiscard]] LOCKSTEP_INLINE T divided(T side, Index k) const {
    if (lower_.has_unit_diagonal) return side;
    return detail::lu::unknown_of(side, detail::lu::Divisor<T>(lines_(k, k)));
  }

  /// For the last few lines, and for those whose entries are apart.
  void solve_line(Index k) {
    const auto [entries, others, length] = beside_diagonal(k, 1);
    T x = unknown(k);
    for (Index e = 0; !by_columns_ && e < length; ++e) x -= entries[e * step()] * others[e];
    unknown(k) = x = divided(x, k);
    for (Index e = 0; by_columns_ && e < length; ++e) others[e] -= entries[e * step()] * x;
  }

  LOCKSTEP_INLINE void solve_block(Index k) {
    const Stretch stretch = beside_diagonal(k, block);
    const Index next_line = lines_.strides.col;
    T x[block];
    LOCKSTEP_UNROLL
    for (Index i = 0; i < block; ++i) x[i] = unknown(k + i);

    if (!by_columns_) {
      Vector sums[block] = {};
      stretch.each_vector([&](const T* entries, const T* known, Index count) {
        const Vector values = S::load_or_zero(known, 1, count);
        LOCKSTEP_UNROLL
        for (Index i = 0; i < block; ++i) {
          sums[i] += S::load_or_zero(entries + i * next_line, 1, count) * values;
        }
      });
      LOCKSTEP_UNROLL
      for (Index i = 0; i < block; ++i) x[i] -= S::folded(sums[i])[0];
    }

    LOCKSTEP_UNROLL
    for (Index j = 0; j < block; ++j) {
      unknown(k + j) = x[j] = divided(x[j], k + j);
      LOCKSTEP_UNROLL
      for (Index i = j + 1; i < block; ++i) x[i] -= lower_(k + i, k + j) * x[j];
    }

    if (by_columns_) {
      stretch.each_vector([&](const T* entries, T* sides, Index count) {
        Vector rest = S::load(sides, 1, count);
        LOCKSTEP_UNROLL
        for (Index j = 0; j < block; ++j) rest -= S::load(entries + j * next_line, 1, count) * x[j];
        S::store(sides, 1, count, rest);
      });
    }
  }

  detail::lu::Triangle<T> lower_;
  bool by_columns_;
  Matrix<const T> lines_;  ///< as its columns
  alignas(line_bytes) T unknowns_[most_order_for_vector];
};

}  // namespace lockstep::cpu::leaves
