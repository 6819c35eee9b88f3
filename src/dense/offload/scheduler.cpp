#include "dense/offload/scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "dense/level3/blocks.hpp"
#include "dense/residues/driver.hpp"

namespace lockstep::detail::offload {
namespace {

constexpr double staged_byte_seconds = 4e-10;  // of one thread
constexpr double unstaged_slowness = 6;        // of the driver's own copy of pageable memory
constexpr double cpu_margin = 0.9;  // a late CPU holds everything up, and an early one costs little
constexpr double least_share = 0.01;  // which gains more than it may lose
constexpr Index patch_side = 384;
constexpr Index share_granule = 16;

double products_of(Shape shape) {
  return static_cast<double>(shape.m * shape.n) * static_cast<double>(shape.k);
}

double bytes_moved(const Schedule& schedule) {
  Index bytes = 0;
  for (const Transfer& load : schedule.loads) bytes += load.host.image_bytes();
  for (const Transfer& store : schedule.stores) bytes += store.host.image_bytes();
  return static_cast<double>(bytes);
}

template <class T>
Job job_of(const Product<T>& product) {
  const auto [m, n, k] = product.shape;
  const Target<T>& c = product.c.blocks[0];
  return {product.shape, Box(Matrix<const T>{product.a.terms[0].data, m, k, product.a.strides}),
          Box(Matrix<const T>{product.b.terms[0].data, k, n, product.b.strides}),
          Box(Matrix<T>{c.data, m, n, product.c.strides}), c.is_read()};
}

template <class T>
class Scheduler {
 public:
  Scheduler(const Processors<T>& processors, const Product<T>& product)
      : processors_(processors),
        state_(processors.state),
        queue_(state_.link().queue(Stream::compute)),
        product_(product),
        strategies_(processors.host.options.offload),
        options_(without_offload(processors.host.options)),
        cap_(cap_for(state_, strategies_)) {}

  [[nodiscard]] DevicePlan plan() const {
    DevicePlan alone = plan_for_device(product_);
    // A share that follows the clock would change the bits of a named method from run to run.
    if (!strategies_.cpu_share || options_.algorithm != Algorithm::automatic) return alone;
    const int helpers = alone.thread_counts.helpers();
    if (helpers == 0) return alone;

    const auto [m, n, k] = product_.shape;
    const TimeCorrection& correction = state_.correction(type_letter<T>);
    const double on_device = alone.device_seconds * correction.device[alone.stages ? 1 : 0];
    const double on_cpu = seconds_on_cpu({0, 0, m, n}, helpers) * correction.cpu;
    const double fraction = cpu_margin * on_device / (on_device + on_cpu);
    const auto extent = static_cast<Index>(fraction * static_cast<double>(std::max(m, n)));
    const Index taken = extent / share_granule * share_granule;
    if (taken == 0 || fraction < least_share) return alone;

    const Patch share = n >= m ? Patch{0, n - taken, m, taken} : Patch{m - taken, 0, taken, n};
    const Patch rest = n >= m ? Patch{0, 0, m, n - taken} : Patch{0, 0, m - taken, n};
    DevicePlan shared = plan_for_device(part_of(product_, rest));
    if (shared.device_seconds >= alone.device_seconds) return alone;
    shared.thread_counts = alone.thread_counts;
    shared.share_seconds = seconds_on_cpu(share, helpers);
    const Patch size = patch_for(share, helpers);
    for (Index j = 0; j < share.cols; j += size.cols) {
      for (Index i = 0; i < share.rows; i += size.rows) {
        shared.cpu_share.push_back({share.row + i, share.col + j, lesser(size.rows, share.rows - i),
                                    lesser(size.cols, share.cols - j)});
      }
    }
    return shared;
  }

 private:
  /// Each helper gets a few, so that they finish together.
  static Patch patch_for(const Patch& share, int helpers) {
    const auto side = [&](Index extent, Index other) {
      const Index parts = ceil_div(4 * Index{helpers}, ceil_div(other, patch_side));
      const Index wanted = extent >= other ? round_up(ceil_div(extent, parts), 48) : extent;
      return lesser(lesser(wanted, patch_side), extent);
    };
    return {0, 0, side(share.rows, share.cols), side(share.cols, share.rows)};
  }

  [[nodiscard]] double seconds_on_cpu(const Patch& share, int helpers) const {
    const Patch patch = patch_for(share, helpers);
    const Planner<T> planner(*processors_.host.backend, {.kind = Queue::Kind::host});
    return planner.standard(part_of(product_, patch)).seconds / helpers *
           static_cast<double>(share.rows * share.cols) /
           static_cast<double>(patch.rows * patch.cols);
  }

  [[nodiscard]] DevicePlan plan_for_device(const Product<T>& product) const {
    const Job job = job_of(product);
    const Link& link = state_.link();
    DevicePlan device_plan{.tile = tile_for(job, cap_)};
    device_plan.stages = is_staged(link, job.a, strategies_) ||
                         is_staged(link, job.b, strategies_) || is_staged(link, job.c, strategies_);
    device_plan.thread_counts =
        ThreadCounts::of(processors_.host.queue.threads, device_plan.stages);

    UnitCosts costs{state_.seconds_per_byte(cap_), 0, item_seconds};
    if (device_plan.stages) {
      costs.per_byte =
          std::max(costs.per_byte, staged_byte_seconds / device_plan.thread_counts.movers);
    } else if (!link.is_pinned(job.a.first())) {
      costs.per_byte *= unstaged_slowness;
    }
    const Shape tile = device_plan.tile;
    const auto last = [](Index extent, Index side) { return (extent - 1) % side + 1; };
    for (const Index m : {last(job.shape.m, tile.m), tile.m}) {
      for (const Index n : {last(job.shape.n, tile.n), tile.n}) {
        for (const Index k : {last(job.shape.k, tile.k), tile.k}) {
          const StepCost cost = cost_of(job, {m, n, k});
          device_plan.engine_bytes = std::max(device_plan.engine_bytes, cost.bytes);
          costs.per_product = cost.seconds / products_of(tile);  // the last is a whole tile
        }
      }
    }

    device_plan.schedule =
        best_schedule(job, tile, cap_ - device_plan.engine_bytes, strategies_, costs);
    device_plan.device_seconds = seconds_for(device_plan.schedule, costs);

    // A slow device needs few threads to feed it.
    const double busy =
        bytes_moved(device_plan.schedule) * staged_byte_seconds / device_plan.device_seconds;
    device_plan.thread_counts.movers = static_cast<int>(
        std::clamp<double>(std::ceil(2 * busy), 2, device_plan.thread_counts.movers));
    return device_plan;
  }

  struct StepCost {
    double seconds;
    Index bytes;
  };

  /// Of the device's engine, for one step.
  [[nodiscard]] StepCost cost_of(const Job& job, Shape shape) const {
    const Backend<T>& backend = processors_.device;
    const Planner<T> planner(backend, queue_);
    StepCost cost{};
    for (const bool is_first : {true, false}) {
      const Step step{shape,
                      {0, job.a.resized(shape.m, shape.k).image_strides()},
                      {0, job.b.resized(shape.k, shape.n).image_strides()},
                      {0, job.c.resized(shape.m, shape.n).image_strides()},
                      is_first,
                      {}};
      const Product<T> product = product_at<T>(nullptr, step, product_);
      const Plan plan = planner.plan(product, options_);
      cost.seconds = std::min(plan.seconds, planner.standard(product).seconds);
      std::size_t bytes = workspace_for(*backend.engine, queue_, shape, plan).total_bytes;

      Context<T> capped(backend, queue_, {}, options_);
      const auto room = static_cast<std::size_t>(cap_ / 8) - WorkspaceLease::alignment;
      capped.options.residue_workspace =
          options_.residue_workspace == 0 ? room : std::min(room, options_.residue_workspace);
      const auto outcome = residues::foresee(capped, product, {plan.seconds});
      if (outcome.is_accepted()) {
        cost.seconds = outcome.plan.seconds;
        bytes = std::max(bytes, capped.options.residue_workspace);
      }
      cost.bytes = std::max(cost.bytes, static_cast<Index>(bytes + WorkspaceLease::alignment));
    }
    return cost;
  }

  const Processors<T>& processors_;
  DeviceState& state_;
  Queue queue_;
  const Product<T>& product_;
  Offload strategies_;
  GemmOptions options_;
  Index cap_;
};

}  // namespace

Index cap_for(const DeviceState& state, const Offload& offload) {
  constexpr std::size_t unlimited = std::size_t{1} << 60;
  if (offload.memory == 0) return std::max<Index>(state.usual_memory(), least_offload_memory);
  return static_cast<Index>(std::min(offload.memory, unlimited));
}

GemmOptions without_offload(GemmOptions options) {
  options.threads = 0;
  options.workspace = nullptr;
  options.offload = {};
  return options;
}

template <class T>
DevicePlan plan(const Processors<T>& processors, const Product<T>& product) {
  return Scheduler<T>(processors, product).plan();
}

#define LOCKSTEP_INSTANTIATE(T) template DevicePlan plan(const Processors<T>&, const Product<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::offload
