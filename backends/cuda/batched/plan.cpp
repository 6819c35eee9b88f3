#include "plan.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

namespace lockstep::detail::gpu::cuda::batched {
namespace {

using Role = Box::Role;

struct Side {
  Role role;
  int extent;  ///< in a block
  Index total;
  Index step;
  int shared_step = 0;
};

Box box_of(const Plan& plan, int element_bytes, const void* data, std::array<Side, 3> sides) {
  if (sides[0].step == 0) sides[0].extent = 1;  // one copy of a shared matrix serves the block
  std::ranges::sort(sides, {}, [](const Side& side) {
    return side.extent == 1 ? std::numeric_limits<Index>::max() : side.step;
  });
  auto [x, y, z] = sides;
  const bool along_batch = plan.interleaved && x.role == Role::matrix;

  Box box{};
  const int full = 16 / element_bytes;
  const bool in_whole_pieces = along_batch && x.step == 1 && x.extent % full == 0 &&
                               x.total % full == 0 && y.step % full == 0 && z.step % full == 0;
  box.wide = reinterpret_cast<std::uintptr_t>(data) % 16 == 0 && (full == 1 || in_whole_pieces);
  box.width = box.wide ? full : 1;

  // An odd pitch spreads threads that read across x over the banks.
  const int odd = along_batch ? 0 : 1;
  x.shared_step = 1;
  y.shared_step = x.extent | odd;
  z.shared_step = y.shared_step * y.extent | odd;
  box.bytes = static_cast<int>(round_up(Index{z.shared_step} * z.extent * element_bytes, 16));
  for (const Side& side : {x, y, z}) {
    const int step = side.shared_step * element_bytes;
    if (side.role == Role::matrix) box.steps.matrix = side.step == 0 ? 0 : step;
    if (side.role == Role::row) box.steps.row = step;
    if (side.role == Role::col) box.steps.col = step;
  }

  const auto axis = [&](const Side& side, int threads, int width) {
    const Box::Distance next{side.shared_step * width * element_bytes,
                             side.step * width * element_bytes};
    return Box::Axis{
        side.role, Divisor::of(threads), next, {next.shared * threads, next.global * threads}};
  };
  const int lines = plan.tiling.threads() / (x.extent / box.width);
  const bool spans_y = lines >= y.extent;
  box.x = axis(x, x.extent / box.width, box.width);
  box.y = spans_y ? axis(y, y.extent, 1) : axis(z, 1, 1);
  box.z = spans_y ? axis(z, lines / y.extent, 1) : axis(y, lines, 1);
  return box;
}

}  // namespace

Plan plan_for(const Request& request, Tile tile, BlockTiling tiling, DeviceLimits limits) {
  const auto [count, m, n, k] = request.extents;
  Plan plan{};
  plan.tiling = tiling;
  plan.rows = static_cast<int>(std::min(m, Index{tiling.threads_down} * tile.rows));
  plan.cols = static_cast<int>(std::min(n, Index{tiling.threads_across} * tile.cols));
  plan.blocks_down = ceil_div(m, plan.rows);
  plan.blocks_across = ceil_div(n, plan.cols);
  const Index blocks_each = Index{plan.blocks_down} * plan.blocks_across;
  Index groups = ceil_div(count, tiling.matrices);
  if (tiling.lasting_blocks > 0) {
    groups = std::clamp<Index>(Index{tiling.lasting_blocks} * limits.multiprocessors / blocks_each,
                               1, groups);
  }
  plan.blocks = groups * blocks_each;
  plan.next_group = groups * tiling.matrices;
  plan.interleaved = request.interleaved();
  plan.fastest = Divisor::of(plan.interleaved ? tiling.matrices : tiling.threads_down);
  plan.middle = Divisor::of((plan.interleaved ? tiling.threads_down : tiling.threads_across));

  const auto box = [&](const Operand& operand, int rows, Index all_rows, int cols, Index all_cols) {
    return box_of(plan, request.element_bytes, operand.data,
                  {{{Role::matrix, tiling.matrices, request.extents.count, operand.steps.matrix},
                    {Role::row, rows, all_rows, operand.steps.row},
                    {Role::col, cols, all_cols, operand.steps.col}}});
  };
  plan.a = box(request.a, plan.rows, m, tiling.depth, k);
  plan.b = box(request.b, tiling.depth, k, plan.cols, n);
  plan.c = box(request.c, plan.rows, m, plan.cols, n);

  const auto slabs = static_cast<int>(
      std::min<Index>(stages, ceil_div(k, tiling.depth) * ceil_div(count, plan.next_group)));
  plan.shared_bytes =
      std::max(slabs * (plan.a.bytes + plan.b.bytes), tiling.stages_c ? plan.c.bytes : 0);
  if (plan.shared_bytes <= limits.shared_bytes || tiling.depth == 1) return plan;
  tiling.depth = (tiling.depth + 1) / 2;
  return plan_for(request, tile, tiling, limits);
}

}  // namespace lockstep::detail::gpu::cuda::batched
