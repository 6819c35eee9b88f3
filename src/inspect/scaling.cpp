#include "inspect/scaling.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "dense/distribution/panels.hpp"
#include "dense/offload/division.hpp"
#include "dense/offload/schedule.hpp"

namespace lockstep::inspect::scaling {
namespace {

using namespace detail;

constexpr double launch_seconds = 1e-5;

double real(Index count) { return static_cast<double>(count); }

/// A level of Strassen saves one product of eight. It pays with sums, which take 9 passes over a
/// quarter of A and of B, and 16 over a quarter of C.
double local_seconds(const Cluster& cluster, const Task& task, Shape shape, int depth) {
  const auto [m, n, k] = shape;
  if (depth == 0 || std::min({m, n, k}) < 2) {
    const double flops = (task.is_complex ? 8 : 2) * real(m) * real(n) * real(k);
    return flops / cluster.flops + launch_seconds;
  }
  const Shape half{ceil_div(m, 2), ceil_div(n, 2), ceil_div(k, 2)};
  const double entries = 9 * real(half.m + half.n) * real(half.k) + 16 * real(half.m * half.n);
  return 7 * local_seconds(cluster, task, half, depth - 1) +
         entries * real(task.entry_bytes) / cluster.memory_bandwidth;
}

/// What is left for each GPU when so many of one node copy at once.
double link_share(const Cluster& cluster, int gpus) {
  return std::min(cluster.link_bandwidth / std::min(gpus, cluster.per_link),
                  cluster.host_bandwidth / gpus);
}

/// A schedule reads no entry, so any address will do.
offload::Box imagined_box(Index rows, Index cols, Index entry_bytes) {
  const auto box_of = [&]<class T>(T) {
    constexpr std::uintptr_t address = std::uintptr_t{1} << 46;
    T* const data = reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
    return offload::Box(Matrix<T>{data, rows, cols, {1, rows}});
  };
  return entry_bytes == 4   ? box_of(0.0F)
         : entry_bytes == 8 ? box_of(0.0)
                            : box_of(Complex<double>());
}

Panels panels_of(const Cluster& cluster, const Task& task, const Ranks& ranks) {
  const auto [m, n, k] = task.shape;
  const int parts = std::max(ranks.rows, ranks.cols);
  const Index longest = std::max(Axis{m, ranks.block, ranks.rows}.largest_count(),
                                 Axis{n, ranks.block, ranks.cols}.largest_count());
  const Index width =
      parts == 1 ? k : panel_width(k, longest, parts, cluster.has_gpus, task.depth > 0);
  return {{k, ranks.block, parts}, width};
}

}  // namespace

double seconds_in_one_process(const Cluster& cluster, const Task& task, int gpus) {
  const Patch patch = offload::largest_part(task.shape.m, task.shape.n, gpus);
  const Index k = task.shape.k;
  const offload::Job job{{patch.rows, patch.cols, k},
                         imagined_box(patch.rows, k, task.entry_bytes),
                         imagined_box(k, patch.cols, task.entry_bytes),
                         imagined_box(patch.rows, patch.cols, task.entry_bytes),
                         false};
  const auto cap = static_cast<Index>(cluster.memory * 0.8);
  const Shape tile = offload::tile_for(job, cap);
  const offload::UnitCosts costs{
      1 / link_share(cluster, gpus),
      local_seconds(cluster, task, tile, task.depth) / (real(tile.m * tile.n) * real(tile.k)),
      offload::item_seconds};
  return offload::seconds_for(offload::best_schedule(job, tile, cap, {}, costs), costs);
}

Shape step_of(const Cluster& cluster, const Task& task, const Ranks& ranks) {
  return {Axis{task.shape.m, ranks.block, ranks.rows}.largest_count(),
          Axis{task.shape.n, ranks.block, ranks.cols}.largest_count(),
          panels_of(cluster, task, ranks).width(0)};
}

double seconds_over_ranks(const Cluster& cluster, const Task& task, const Ranks& ranks) {
  const Shape step = step_of(cluster, task, ranks);
  const double product = local_seconds(cluster, task, step, task.depth);
  const int count = ranks.rows * ranks.cols;
  if (count == 1) return product;

  const double a = real(step.m * step.k * task.entry_bytes);
  const double b = real(step.k * step.n * task.entry_bytes);
  const double received = a - a / ranks.cols + b - b / ranks.rows;
  const int neighbours = std::min(count, cluster.per_node);
  const double wire =
      count > neighbours ? cluster.network_bandwidth / neighbours : link_share(cluster, neighbours);
  double transfer = received / wire + (ranks.rows + ranks.cols - 2) * cluster.network_latency;
  if (cluster.stages) transfer += (a + b) / link_share(cluster, neighbours);

  // The pieces of A's panel arrive in place. Those of B's are rows, which are packed and unpacked.
  const double copied = a / ranks.cols + b + (ranks.rows > 1 ? b / ranks.rows : 0);
  const double copies = 2 * copied / cluster.memory_bandwidth;

  // A CPU moves its messages itself. A GPU hides all but the first behind its products.
  const double steps = real(task.shape.k) / real(step.k);
  if (!cluster.has_gpus) return steps * (copies + transfer + product);
  return steps * copies + transfer + (steps - 1) * std::max(transfer, product) + product;
}

double bytes_held(const Cluster& cluster, const Task& task, const Ranks& ranks) {
  const auto [m, n, width] = step_of(cluster, task, ranks);
  const double matrices =
      real(m) * real(n) + real(task.shape.k) * (real(m) / ranks.cols + real(n) / ranks.rows);
  const double panels = real(m + n) * real(width);
  const double sums = task.depth > 0 ? (panels + real(m) * real(n)) / 3 : 0;
  return (matrices + sums + (ranks.rows * ranks.cols > 1 ? 4 * panels : 0)) *
         real(task.entry_bytes);
}

Index bytes_sent(const Task& task, const Ranks& ranks, int row, int col) {
  const auto [m, n, k] = task.shape;
  const auto held = [&](Index extent, int parts, int part) {
    return Axis{extent, ranks.block, parts}.count(part);
  };
  const auto others_with_some = [&](Index extent, int parts, int part) {
    return lesser(ceil_div(extent, ranks.block), parts) - (held(extent, parts, part) > 0 ? 1 : 0);
  };
  const Index of_a = held(m, ranks.rows, row) * held(k, ranks.cols, col);
  const Index of_b = held(k, ranks.rows, row) * held(n, ranks.cols, col);
  return task.entry_bytes * (of_a * others_with_some(n, ranks.cols, col) +
                             of_b * others_with_some(m, ranks.rows, row));
}

}  // namespace lockstep::inspect::scaling
