#pragma once

// Strassen's recursion, written once above the engines.

#include <cstddef>
#include <utility>

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::detail {

inline constexpr int max_strassen_depth = 6;

/// One or two signed quadrants of a matrix. A sign of zero marks an absent second one.
struct Quadrants {
  struct Signed {
    int row = 0;
    int col = 0;
    int sign = 0;
  };
  Signed parts[2];
};

/// One of the seven products: c receives (the sum a) * (the sum b).
struct StrassenStep {
  Quadrants a;
  Quadrants b;
  Quadrants c;
};

// Strassen's own table rather than Winograd's: no sum has more than two terms, which is what lets
// engines fuse them, and its error bound is the smaller. Signs of inputs start with a plus.
// clang-format off
inline constexpr StrassenStep strassen_steps[] = {
    {{{{0, 0, +1}, {1, 1, +1}}}, {{{0, 0, +1}, {1, 1, +1}}}, {{{0, 0, +1}, {1, 1, +1}}}},
    {{{{1, 0, +1}, {1, 1, +1}}}, {{{0, 0, +1}}},             {{{1, 0, +1}, {1, 1, -1}}}},
    {{{{0, 0, +1}}},             {{{0, 1, +1}, {1, 1, -1}}}, {{{0, 1, +1}, {1, 1, +1}}}},
    {{{{1, 1, +1}}},             {{{1, 0, +1}, {0, 0, -1}}}, {{{0, 0, +1}, {1, 0, +1}}}},
    {{{{0, 0, +1}, {0, 1, +1}}}, {{{1, 1, +1}}},             {{{0, 0, -1}, {0, 1, +1}}}},
    {{{{1, 0, +1}, {0, 0, -1}}}, {{{0, 0, +1}, {0, 1, +1}}}, {{{1, 1, +1}}}},
    {{{{0, 1, +1}, {1, 1, -1}}}, {{{1, 0, +1}, {1, 1, +1}}}, {{{0, 0, +1}}}},
};
// clang-format on

/// Runs a product at a given depth; depth 0 is the standard product. Sums stay symbolic for as long
/// as the engine can take them, and are otherwise formed in the workspace.
template <class T>
class Strassen {
 public:
  /// Every extent of `shape` must be at least 2^depth.
  Strassen(const Engine<T>& engine, const Queue& queue, Shape shape, int depth)
      : engine_(engine),
        queue_(queue),
        depth_(depth),
        max_input_terms_(engine.traits().max_input_terms),
        core_{even_part(shape.m), even_part(shape.n), even_part(shape.k)},
        scratch_entries_(block_entries(ceil_div(engine.scratch_bytes(queue, shape), sizeof(T)))) {}

  [[nodiscard]] std::size_t workspace_bytes() const {
    // Follows the first step down, as that one has two terms in every place.
    Index entries = scratch_entries_;
    Shape shape = core_;
    int inputs = 1;
    int targets = 1;
    for (int depth = depth_; depth >= 0; --depth, shape = halved(shape)) {
      if (must_form_input(inputs, depth)) {
        entries += block_entries(shape.m * shape.k) + block_entries(shape.k * shape.n);
        inputs = 1;
      }
      if (must_form_result(targets, depth)) {
        entries += block_entries(shape.m * shape.n);
        targets = 1;
      }
      inputs *= 2;
      targets *= 2;
    }
    return entries * sizeof(T);
  }

  /// Rows, columns and inner indices that the halving leaves over get standard products.
  void multiply(const Product<T>& p, std::byte* workspace) const {
    const auto [m, n, k] = p.shape;
    const auto standard = [&](const Product<T>& part) { leaf(part, workspace); };
    recurse({core_, p.a, p.b, p.c}, depth_, workspace,
            reinterpret_cast<T*>(workspace) + scratch_entries_);
    standard({{core_.m, core_.n, k - core_.k},
              p.a.from(0, core_.k),
              p.b.from(core_.k, 0),
              p.c.accumulating()});
    standard({{m - core_.m, core_.n, k}, p.a.from(core_.m, 0), p.b, p.c.from(core_.m, 0)});
    standard({{m, n - core_.n, k}, p.a, p.b.from(0, core_.n), p.c.from(0, core_.n)});
  }

 private:
  [[nodiscard]] Index even_part(Index extent) const { return extent >> depth_ << depth_; }
  static Shape halved(Shape shape) { return {shape.m / 2, shape.n / 2, shape.k / 2}; }

  /// Rounded up, so that the next block is aligned too.
  static Index block_entries(Index entries) { return round_up(entries, 64); }

  // A level doubles the terms. An engine that fuses nothing has each sum formed as soon as it
  // arises, because seven sub-products then share it.
  [[nodiscard]] bool must_form_input(int terms, int depth) const {
    return terms > 1 && (depth > 0 ? 2 * terms : terms) > max_input_terms_;
  }
  static bool must_form_result(int targets, int depth) {
    return depth > 0 && 2 * targets > max_terms;
  }

  void leaf(const Product<T>& p, std::byte* scratch) const {
    const auto [m, n, k] = p.shape;
    if (m == 0 || n == 0 || k == 0) return;
    if (k > 1) return engine_.multiply(queue_, p, scratch);
    Update<T> outer_product{m, n, p.c, p.a, p.b};
    outer_product.source.strides.col = 0;
    outer_product.factor.strides.row = 0;
    engine_.update(queue_, outer_product);
  }

  void recurse(Product<T> p, int depth, std::byte* scratch, T* free) const {
    const auto [m, n, k] = p.shape;
    if (must_form_input(p.a.count, depth)) p.a = form(p.a, m, k, free);
    if (must_form_input(p.b.count, depth)) p.b = form(p.b, k, n, free);
    if (depth == 0) return leaf(p, scratch);

    if (must_form_result(p.c.count, depth)) {
      const Strides dense{1, m};
      recurse({p.shape, p.a, p.b, Targets<T>::of(free, dense)}, depth, scratch,
              free + block_entries(m * n));
      return engine_.update(queue_, {m, n, p.c, Sum<T>::of(free, dense)});
    }

    const Shape half = halved(p.shape);
    bool written[2][2] = {};
    for (const StrassenStep& step : strassen_steps) {
      recurse({half, split(p.a, step.a, half.m, half.k), split(p.b, step.b, half.k, half.n),
               split(p.c, step.c, half.m, half.n, written)},
              depth - 1, scratch, free);
    }
  }

  /// Adds a sum up at `free`, in the order that it has in memory, and moves `free` past it.
  Sum<T> form(const Sum<T>& sum, Index rows, Index cols, T*& free) const {
    if (sum.strides.col < sum.strides.row) {
      Sum<T> by_columns = sum.transposed();
      std::swap(rows, cols);
      return form(by_columns, rows, cols, free).transposed();
    }
    T* const block = free;
    free += block_entries(rows * cols);
    engine_.update(queue_, {rows, cols, Targets<T>::of(block, {1, rows}), sum});
    return Sum<T>::of(block, {1, rows});
  }

  static Sum<T> split(const Sum<T>& whole, const Quadrants& quadrants, Index rows, Index cols) {
    Sum<T> result = whole;
    result.count = 0;
    for (const auto [row, col, sign] : quadrants.parts) {
      if (sign == 0) break;
      const Sum<T> part = whole.from(row * rows, col * cols);
      for (int t = 0; t < part.count; ++t) {
        result.terms[result.count++] = {part.terms[t].data, part.terms[t].negated != (sign < 0)};
      }
    }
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

  const Engine<T>& engine_;
  Queue queue_;
  int depth_;
  int max_input_terms_;
  Shape core_;  ///< the largest part that can be halved `depth_` times
  Index scratch_entries_;
};

}  // namespace lockstep::detail
