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
  Blocks(const Engine<T>& engine, const Queue& queue, const Basis& basis, const Plan& plan,
         std::byte* memory)
      : engine_(engine),
        queue_(queue),
        basis_(basis),
        plan_(plan),
        memory_(reinterpret_cast<std::uint8_t*>(memory)) {}

  void multiply(const Lines<T>& a, const Lines<T>& b, const Targets<T>& c) const {
    const Index height = plan_.plane.m << plan_.depth;
    const Index width = plan_.plane.n << plan_.depth;
    for (Index top = 0; top < a.count; top += height) {
      const Lines<T> rows = a.from(top, height);
      const Planes a_planes = planes_for(rows, 0);
      encode(rows, Sums::of_a, a_planes);
      for (Index left = 0; left < b.count; left += width) {
        const Lines<T> cols = b.from(left, width);
        const Planes b_planes = planes_for(cols, plan_.a_bytes());
        if (top == 0 || width < b.count) encode(cols, Sums::of_b, b_planes);
        const Planes c_planes{memory_ + plan_.a_bytes() + plan_.b_bytes(), a_planes.rows,
                              b_planes.rows};
        engine_.multiply(queue_,
                         {a_planes, b_planes, c_planes, plan_.planes / basis_.count, basis_});
        rebuild(rows, cols, c_planes, c.from(top, left));
      }
    }
  }

 private:
  /// The last block's may be smaller than the plan's.
  [[nodiscard]] Planes planes_for(const Lines<T>& lines, Index offset) const {
    const Index rows = ceil_div(lines.count, 1 << plan_.depth);
    return {memory_ + offset, round_up(rows, engine_.traits().line_granule), plan_.plane.k};
  }

  void encode(const Lines<T>& lines, Sums sums, const Planes& planes) const {
    engine_.encode(queue_, {lines, plan_.depth == 0 ? Sums::none : sums, planes, basis_});
  }

  void rebuild(const Lines<T>& rows, const Lines<T>& cols, const Planes& planes,
               const Targets<T>& c) const {
    Rebuilding<T> job{.planes = planes,
                      .recipes = {{0, 0, 1, {0}, {1}}},
                      .blocks = plan_.depth == 0 ? 1 : 4,
                      .c = c.blocks[0],
                      .strides = c.strides,
                      .rows = rows.count,
                      .cols = cols.count,
                      .inverse_row_norms = rows.inverse_norms,
                      .inverse_col_norms = cols.inverse_norms,
                      .basis = basis_};
    if (plan_.depth > 0) {
      for (int q = 0; q < job.blocks; ++q) job.recipes[q] = strassen_recipe(q, planes);
    }
    engine_.rebuild(queue_, job);
  }

  const Engine<T>& engine_;
  const Queue& queue_;
  const Basis& basis_;
  const Plan& plan_;
  std::uint8_t* memory_;
};

}  // namespace lockstep::detail::residues
