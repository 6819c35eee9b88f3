#pragma once

// Runs a plan, one block of C after another.

#include <cstddef>
#include <cstdint>

#include "dense/residues/plan.hpp"

namespace lockstep::detail::residues {

/// For quadrant `number` of a block under Strassen.
inline Recipe strassen_recipe(int number, const Planes& planes) {
  Recipe recipe{number % 2 * planes.rows, number / 2 * planes.cols, 0, {}, {}};
  for (int step = 0; step < strassen_products; ++step) {
    for (const Quadrants::Signed& target : strassen_steps[step].c.parts) {
      if (target.sign == 0 || target.number() != number) continue;
      recipe.steps[recipe.terms] = step;
      recipe.signs[recipe.terms++] = target.sign;
    }
  }
  return recipe;
}

template <class T>
class Blocks {
 public:
  Blocks(const Engine<T>& engine, const Queue& queue, const Call<T>& call, const Plan& plan,
         std::byte* memory)
      : engine_(engine),
        queue_(queue),
        call_(call),
        plan_(plan),
        memory_(reinterpret_cast<std::uint8_t*>(memory)) {}

  void certify() const {
    for_each_block(/*bounds=*/true, [&](const Patch& block, const Planes& bounds) {
      engine_.certify(queue_, {call_, block, bounds});
    });
  }

  void multiply() const {
    for_each_block(/*bounds=*/false,
                   [&](const Patch& block, const Planes& planes) { rebuild(block, planes); });
  }

 private:
  /// Encodes and multiplies, and then calls finish(block, planes of C).
  template <class Finish>
  void for_each_block(bool bounds, const Finish& finish) const {
    const Index height = plan_.plane.m << plan_.depth;
    const Index width = plan_.plane.n << plan_.depth;
    std::uint8_t* const of_b = memory_ + plan_.a_bytes();
    std::uint8_t* const of_c = of_b + plan_.b_bytes();
    auto* const marks = reinterpret_cast<bool*>(of_c + plan_.c_bytes());
    for (Index top = 0; top < call_.a.count; top += height) {
      const Lines<T> rows = call_.a.from(top, height);
      const Planes a = planes_for(rows, memory_, marks);
      encode(bounds, rows, Sums::of_a, a);
      for (Index left = 0; left < call_.b.count; left += width) {
        const Lines<T> cols = call_.b.from(left, width);
        const Diagonals wanted = call_.diagonals.from(top, left);
        Planes b = planes_for(cols, of_b, marks + plan_.a_marks);
        const Planes c{of_c, a.rows, b.rows};
        const bool is_wanted = wanted.meets(rows.count, cols.count);
        if (plan_.shares_planes) {
          b = a;
        } else if (width < call_.b.count ? is_wanted : top == 0) {
          encode(bounds, cols, Sums::of_b, b);
        }
        const bool conjugates_b =
            is_complex<T> && plan_.shares_planes && rows.conjugated != cols.conjugated;
        if (is_wanted) {
          engine_.multiply(queue_,
                           {a, b, c, bounds, parts_of<T>, plan_.steps(), call_.decision, basis_,
                            wanted.covers(c.rows, c.cols) ? Diagonals{} : wanted, conjugates_b});
        }
        finish(Patch{top, left, rows.count, cols.count}, c);
      }
    }
  }

  /// The last block's may be smaller than the plan's.
  [[nodiscard]] Planes planes_for(const Lines<T>& lines, std::uint8_t* data, bool* marks) const {
    const Index rows = ceil_div(lines.count, 1 << plan_.depth);
    return {data, round_up(rows, engine_.traits().line_granule), plan_.plane.k, marks};
  }

  void encode(bool sizes, const Lines<T>& lines, Sums sums, const Planes& planes) const {
    const Encoding<T> job{lines, plan_.depth == 0 ? Sums::none : sums, planes, call_.decision,
                          basis_};
    if (sizes) return engine_.encode_sizes(queue_, job);
    engine_.clear(queue_, planes.nonzero, sums == Sums::of_a ? plan_.a_marks : plan_.b_marks);
    engine_.encode(queue_, job);
  }

  void rebuild(const Patch& block, const Planes& planes) const {
    Rebuilding<T> job{.planes = planes,
                      .recipes = {{0, 0, 1, {0}, {1}}},
                      .blocks = plan_.depth == 0 ? 1 : 4,
                      .c = call_.c,
                      .strides = call_.c_strides,
                      .diagonals = call_.diagonals.from(block.row, block.col),
                      .rows = block.rows,
                      .cols = block.cols,
                      .inverse_row_norms = call_.a.inverse_norms + block.row,
                      .inverse_col_norms = call_.b.inverse_norms + block.col,
                      .native = call_.native_tiles().from(block.row, block.col),
                      .decision = call_.decision,
                      .ranges = ranges_of<T>()};
    job.c.data += job.strides.offset(block.row, block.col);
    if (plan_.depth > 0) {
      for (int q = 0; q < job.blocks; ++q) job.recipes[q] = strassen_recipe(q, planes);
    }
    engine_.rebuild(queue_, job);
  }

  const Engine<T>& engine_;
  const Queue& queue_;
  const Call<T>& call_;
  const Plan& plan_;
  const Basis& basis_ = basis_of(parts_of<T>);
  std::uint8_t* memory_;
};

}  // namespace lockstep::detail::residues
