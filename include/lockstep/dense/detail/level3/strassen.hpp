#pragma once

// Strassen's recursion, written once above the engines.

#include <algorithm>
#include <array>
#include <utility>

#include <lockstep/dense/detail/contract/engine.hpp>
#include <lockstep/dense/detail/contract/strassen_table.hpp>

namespace lockstep::detail {

/// How long sums stay symbolic. Longer ones are formed in the workspace.
struct Fusion {
  int inputs = 1;             ///< terms that the engine adds up as it reads A or B
  int targets = max_terms;    ///< blocks of C that it writes from one tile
  bool sums_at_once = false;  ///< the last level's sums are formed all at once, from a single read
};

/// Breaks a product into tasks for an engine: Products, Updates and QuadrantSums.
template <class T>
class Strassen {
 public:
  /// Every extent of `shape` must be at least 2^depth.
  Strassen(Shape shape, int depth, Fusion fusion)
      : shape_(shape),
        depth_(depth),
        fusion_(fusion),
        core_{even_part(shape.m), even_part(shape.n), even_part(shape.k)} {}

  /// Of the sub-products, and of the three edges that the halving leaves over. Some may be empty.
  [[nodiscard]] std::array<Shape, 4> product_shapes() const {
    const auto [m, n, k] = shape_;
    return {{{core_.m >> depth_, core_.n >> depth_, core_.k >> depth_},
             {core_.m, core_.n, k - core_.k},
             {m - core_.m, core_.n, k},
             {m, n - core_.n, k}}};
  }

  [[nodiscard]] Index workspace_entries() const { return entries_for(core_, depth_, 1, 1, 1); }

  /// Calls visit(task) for each task, in the order in which they must run.
  template <class Visit>
  void for_each_task(const Product<T>& p, T* workspace, const Visit& visit) const {
    const auto shapes = product_shapes();
    recurse({core_, p.a, p.b, p.c}, depth_, workspace, visit);
    leaf({shapes[1], p.a.from(0, core_.k), p.b.from(core_.k, 0), p.c.accumulating()}, visit);
    leaf({shapes[2], p.a.from(core_.m, 0), p.b, p.c.from(core_.m, 0)}, visit);
    leaf({shapes[3], p.a, p.b.from(0, core_.n), p.c.from(0, core_.n)}, visit);
  }

 private:
  static constexpr int steps_with_sums = 5;
  using Side = Quadrants StrassenStep::*;
  using Operands = std::array<Sum<T>, std::size(strassen_steps)>;

  [[nodiscard]] Index even_part(Index extent) const { return extent >> depth_ << depth_; }
  static Shape halved(Shape shape) { return {shape.m / 2, shape.n / 2, shape.k / 2}; }

  /// Rounded up, so that the next block is aligned too.
  static Index block_entries(Index entries) { return round_up(entries, 64); }
  static T* take(T*& free, Index entries) {
    return std::exchange(free, free + block_entries(entries));
  }

  // A level doubles the terms. A sum is formed before that, because seven sub-products share it.
  static bool must_form(int terms, int depth, int limit) {
    return terms > 1 && (depth > 0 ? 2 * terms : terms) > limit;
  }
  [[nodiscard]] bool must_form_input(int terms, int depth) const {
    return (!fusion_.sums_at_once || depth != 1) && must_form(terms, depth, fusion_.inputs);
  }

  [[nodiscard]] bool must_form_target(int a, int b, int c, int depth) const {
    // Two full sets of QuadrantSums leave no room for it in the documented workspace.
    const bool crowded = fusion_.sums_at_once && depth == 1 && a > 1 && b > 1;
    return must_form(c, depth, crowded ? max_terms : fusion_.targets);
  }

  /// What recurse() takes, for sums of so many terms.
  [[nodiscard]] Index entries_for(Shape shape, int depth, int a, int b, int c) const {
    const auto [m, n, k] = shape;
    if (must_form_input(a, depth)) return block_entries(m * k) + entries_for(shape, depth, 1, b, c);
    if (must_form_input(b, depth)) return block_entries(k * n) + entries_for(shape, depth, a, 1, c);
    if (must_form_target(a, b, c, depth)) {
      return block_entries(m * n) + entries_for(shape, depth, a, b, 1);
    }
    if (depth == 0) return 0;

    const Shape half = halved(shape);
    if (fusion_.sums_at_once && depth == 1) {
      const auto outputs = [](int terms) {
        return terms > 1 ? QuadrantSums<T>::max_outputs : steps_with_sums;
      };
      return outputs(a) * block_entries(half.m * half.k) +
             outputs(b) * block_entries(half.k * half.n) + entries_for(half, 0, 1, 1, 2 * c);
    }
    Index most = 0;
    for (const StrassenStep& step : strassen_steps) {
      most = std::max(most, entries_for(half, depth - 1, a * step.a.count(), b * step.b.count(),
                                        c * step.c.count()));
    }
    return most;
  }

  template <class Visit>
  static void leaf(const Product<T>& p, const Visit& visit) {
    if (p.shape.m == 0 || p.shape.n == 0 || p.shape.k == 0) return;
    if (p.shape.k == 1) return visit(p.as_outer_product());
    visit(p);
  }

  template <class Visit>
  void recurse(Product<T> p, int depth, T* free, const Visit& visit) const {
    const auto [m, n, k] = p.shape;
    if (must_form_input(p.a.count, depth)) p.a = form(p.a, m, k, free, visit);
    if (must_form_input(p.b.count, depth)) p.b = form(p.b, k, n, free, visit);
    if (must_form_target(p.a.count, p.b.count, p.c.count, depth)) {
      T* const result = take(free, m * n);
      recurse({p.shape, p.a, p.b, Targets<T>::of(result, {1, m})}, depth, free, visit);
      return visit(Update<T>{m, n, p.c, Sum<T>::of(result, {1, m})});
    }
    if (depth == 0) return leaf(p, visit);

    const Shape half = halved(p.shape);
    const bool sums_at_once = fusion_.sums_at_once && depth == 1;
    const Operands a = operands(p.a, &StrassenStep::a, half.m, half.k, sums_at_once, free, visit);
    const Operands b = operands(p.b, &StrassenStep::b, half.k, half.n, sums_at_once, free, visit);
    bool written[2][2] = {};
    for (std::size_t s = 0; s < a.size(); ++s) {
      recurse({half,
               a[s],
               b[s],
               split(p.c, strassen_steps[s].c, half.m, half.n, written),
               {},
               !sums_at_once ? Chain::none
               : s == 0      ? Chain::first
                             : Chain::later},
              depth - 1, free, visit);
    }
  }

  /// Adds a sum up in the workspace, in the order that it has in memory.
  template <class Visit>
  static Sum<T> form(const Sum<T>& sum, Index rows, Index cols, T*& free, const Visit& visit) {
    const bool by_rows = sum.strides.col < sum.strides.row;
    if (by_rows) std::swap(rows, cols);
    T* const block = take(free, rows * cols);
    visit(
        Update<T>{rows, cols, Targets<T>::of(block, {1, rows}), by_rows ? sum.transposed() : sum});
    return Sum<T>::of(block, by_rows ? Strides{rows, 1} : Strides{1, rows});
  }

  /// What each step takes from `whole`, whose quadrants are `rows` x `cols`.
  template <class Visit>
  static Operands operands(const Sum<T>& whole, Side side, Index rows, Index cols,
                           bool sums_at_once, T*& free, const Visit& visit) {
    const bool by_rows = whole.strides.col < whole.strides.row;
    QuadrantSums<T> sums{by_rows ? cols : rows, by_rows ? rows : cols,
                         by_rows ? whole.transposed() : whole};
    for (int q = 0; q < 4; ++q) sums.offsets[q] = whole.strides.offset(q % 2 * rows, q / 2 * cols);

    Operands result;
    for (std::size_t s = 0; s < result.size(); ++s) {
      const auto [first, second] = (strassen_steps[s].*side).parts;
      typename QuadrantSums<T>::Output output{nullptr, first.number(), second.number(),
                                              second.sign};
      result[s] = sums.sum_for(output);
      if (sums_at_once && result[s].count > 1) {
        output.data = take(free, rows * cols);
        sums.outputs[sums.count++] = output;
        result[s] = Sum<T>::of(output.data, {1, sums.rows});
      }
      if (by_rows) result[s] = result[s].transposed();
    }
    if (sums_at_once) visit(sums);
    return result;
  }

  /// Only the first write to a quadrant applies beta.
  static Targets<T> split(const Targets<T>& whole, const Quadrants& quadrants, Index rows,
                          Index cols, bool (&written)[2][2]) {
    Targets<T> result = whole;
    result.count = 0;
    for (const auto [row, col, sign] : quadrants.parts) {
      if (sign == 0) break;
      Targets<T> part = whole.from(row * rows, col * cols);
      if (std::exchange(written[row][col], true)) part = part.accumulating();
      for (int t = 0; t < part.count; ++t) {
        if (sign < 0) part.blocks[t].alpha = T(0) - part.blocks[t].alpha;
        result.blocks[result.count++] = part.blocks[t];
      }
    }
    return result;
  }

  Shape shape_;
  int depth_;
  Fusion fusion_;
  Shape core_;  ///< the largest part that can be halved `depth_` times
};

}  // namespace lockstep::detail
