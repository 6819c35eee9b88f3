#include "dense/offload/device_set.hpp"

#include <cmath>
#include <deque>
#include <optional>

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

#include "dense/level3/blocks.hpp"
#include "dense/offload/division.hpp"

namespace lockstep::detail::offload {
namespace {

constexpr double shortest_lesson = 5e-3;  // shorter calls say more of noise than of rates

template <class T>
class Partitioner {
 public:
  Partitioner(const DeviceSet<T>& device_set, const Product<T>& product)
      : device_set_(device_set), product_(product) {}

  [[nodiscard]] std::vector<Share<T>> shares() const {
    const std::vector<Patch> patches = divide(product_.shape.m, product_.shape.n, speeds());
    std::vector<Share<T>> result;
    for (std::size_t d = 0; d < patches.size(); ++d) {
      if (patches[d].rows > 0 && patches[d].cols > 0) result.push_back(share(d, patches[d]));
    }
    return result;
  }

 private:
  /// From the time that each would take for one of equal parts.
  [[nodiscard]] std::vector<double> speeds() const {
    std::vector<double> result(device_set_.members.size(), 1);
    if (result.size() == 1) return result;
    const Patch sample = largest_part(product_.shape.m, product_.shape.n, result.size());
    for (std::size_t d = 0; d < result.size(); ++d) result[d] = 1 / seconds(d, sample);
    return result;
  }

  [[nodiscard]] double seconds(std::size_t device, const Patch& patch) const {
    const auto& [backend, state] = device_set_.members[device];
    // Patches that follow the clock would change the bits of a named method from run to run.
    if (options_.algorithm != Algorithm::automatic || !options_.offload.cpu_share) {
      const Planner<T> planner(backend, state.link().queue(Stream::compute));
      return planner.standard(part_of(product_, patch)).seconds;
    }
    const DevicePlan device_plan = share(device, patch).device_plan;
    return device_plan.device_seconds *
           state.correction(type_letter<T>).device[device_plan.stages ? 1 : 0];
  }

  [[nodiscard]] Share<T> share(std::size_t device, const Patch& patch) const {
    const auto& [backend, state] = device_set_.members[device];
    Processors<T> processors{device_set_.host, backend, state};
    processors.host.queue.threads /= static_cast<int>(device_set_.members.size());
    if (Offload& offload = processors.host.options.offload; offload.memory == 0) {
      offload.memory =
          std::max<std::size_t>(cap_for(state, offload) / mentions_of(state), least_offload_memory);
    }
    const Product<T> part = part_of(product_, patch);
    return {processors, patch, part, plan(processors, part)};
  }

  /// How often its card is in the list.
  [[nodiscard]] Index mentions_of(const DeviceState& state) const {
    const auto card = [](const DeviceState& any) {
      return any.link().queue(Stream::compute).device;
    };
    return std::ranges::count(device_set_.members, card(state),
                              [&](const auto& member) { return card(member.state); });
  }

  const DeviceSet<T>& device_set_;
  const Product<T>& product_;
  const GemmOptions& options_ = device_set_.host.options;
};

/// Gives a device's engine the memory at `room`, and nothing else. The result refers to `room`.
Allocator allocator_within(const std::span<std::byte>& room) {
  const auto allocate = [](const void* instance, std::size_t bytes) -> std::shared_ptr<void> {
    const auto& own = *static_cast<const std::span<std::byte>*>(instance);
    if (bytes > own.size()) throw Error("that is more than the cap allows");
    return {own.data(), [](void* /*borrowed*/) {}};
  };
  return {"GPU", &room, allocate};
}

/// Halfway to what was measured, so that one disturbed call does not mislead the next.
void learn(double& correction, double measured, double predicted) {
  if (measured < shortest_lesson || predicted <= 0) return;
  correction = std::sqrt(correction * measured / predicted);
}

/// One share while it runs.
template <class T>
class ShareRun {
 public:
  explicit ShareRun(const Share<T>& share) : share_(share) {
    on_cpu_.options.accuracy = Accuracy::entrywise;
    on_device_.options.workspace = &workspace_;
    on_device_.options.residue_workspace = room_.size();
    // All at once, as growing it would wait for the device.
    const WorkspaceLease whole(&workspace_, on_device_.queue, on_device_.allocator,
                               room_.size() - WorkspaceLease::alignment);
  }

  Assignment assignment() {
    return {.state = state_,
            .thread_counts = plan_.thread_counts,
            .schedule = plan_.schedule,
            .device_memory = memory_,
            .compute = [this](const Step& step) { compute(step); },
            .cpu_share = plan_.cpu_share,
            .compute_on_cpu = [this](const Patch& patch) { help(patch); },
            .place = share_.patch};
  }

  [[nodiscard]] GemmInfo conclude(const FinishTimes& finish) const {
    TimeCorrection& correction = state_.correction(type_letter<T>);
    if (std::exchange(correction.is_warm, true)) {
      learn(correction.device[plan_.stages ? 1 : 0], finish.device, plan_.device_seconds);
    }
    learn(correction.cpu, finish.cpu, plan_.share_seconds);
    return info_.value_or(GemmInfo{});
  }

 private:
  void compute(const Step& step) {
    keep_deepest(info_, run_product(on_device_, product_at(memory_, step, share_.product)).info);
  }

  void help(const Patch& patch) const { run_product(on_cpu_, part_of(share_.product, patch)); }

  const Share<T>& share_;
  const DevicePlan& plan_ = share_.device_plan;
  DeviceState& state_ = share_.processors.state;
  std::shared_ptr<void> borrowed_ =
      state_.link().allocate(plan_.schedule.bytes + plan_.engine_bytes);
  std::byte* memory_ = static_cast<std::byte*>(borrowed_.get());
  std::span<std::byte> room_{memory_ + plan_.schedule.bytes,
                             static_cast<std::size_t>(plan_.engine_bytes)};
  Workspace workspace_;
  const Context<T>& host_ = share_.processors.host;
  Context<T> on_cpu_{
      *host_.backend, {.kind = Queue::Kind::host}, host_.allocator, without_offload(host_.options)};
  Context<T> on_device_{share_.processors.device, state_.link().queue(Stream::compute),
                        allocator_within(room_), on_cpu_.options};
  std::optional<GemmInfo> info_;
};

}  // namespace

template <class T>
std::vector<Share<T>> plan(const DeviceSet<T>& device_set, const Product<T>& product) {
  return Partitioner<T>(device_set, product).shares();
}

template <class T>
GemmInfo run(const std::vector<Share<T>>& shares) {
  std::deque<ShareRun<T>> runs;
  std::vector<Assignment> assignments;
  assignments.reserve(shares.size());
  for (const Share<T>& share : shares) {
    assignments.push_back(runs.emplace_back(share).assignment());
  }
  const std::vector<FinishTimes> finishes =
      run(assignments, shares.front().processors.host.options.offload);

  std::optional<GemmInfo> deepest;
  for (std::size_t s = 0; s < runs.size(); ++s) {
    keep_deepest(deepest, runs[s].conclude(finishes[s]));
  }
  return deepest.value_or(GemmInfo{});
}

#define LOCKSTEP_INSTANTIATE(T)                                                \
  template std::vector<Share<T>> plan(const DeviceSet<T>&, const Product<T>&); \
  template GemmInfo run(const std::vector<Share<T>>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::offload
