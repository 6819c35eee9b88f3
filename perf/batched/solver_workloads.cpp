#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "batched/runners.hpp"
#include "batched/systems.hpp"
#include "support/text.hpp"
#include "support/timing.hpp"
#include "workloads/time_variants.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {
namespace {

using SystemLayout = SolverBatch::Layout;

/// A batch with the values that each run starts from, on the host and on the device.
class Restorable {
 public:
  Restorable(const Device& device, const SolverBatch& shape)
      : device_(device), original_({}, shape.size(), 1), result_({}, shape.size(), 1) {
    fill_systems(shape.at(original_.bytes().data()));
    kept_ = device.copy_of(original_);
    used_ = device.mirror(result_);
    batch_ = shape.at(used_.get());
    if (device.info().is_gpu) pinned_ = inspect::pin(result_.bytes());
  }

  [[nodiscard]] const SolverBatch& batch() const { return batch_; }

  void restore() const {
    if (!device_.processor().is_gpu()) {
      std::ranges::copy(original_.bytes(), static_cast<std::byte*>(used_.get()));
      return;
    }
    device_.processor().copy(used_.get(), kept_.get(), original_.bytes().size());
    device_.processor().wait();
  }

  Verdict judge() {
    device_.download(result_, used_.get());
    return judge_systems(batch_.at(original_.bytes().data()), batch_.at(result_.bytes().data()));
  }

 private:
  const Device& device_;
  HostMatrix original_;
  HostMatrix result_;
  std::shared_ptr<void> kept_;
  std::shared_ptr<void> used_;
  std::shared_ptr<void> pinned_;
  SolverBatch batch_{};
};

/// Of the library's routines for the job. There may be none.
std::optional<PreparedProduct> fastest_of(const std::vector<PreparedProduct>& ways,
                                          const Restorable& systems) {
  if (ways.empty()) return std::nullopt;
  const auto seconds = [&](const PreparedProduct& way) {
    Sampler sampler;
    if (ways.size() > 1) sampler.take_turn(way.run, 0.05, [&] { systems.restore(); });
    return ways.size() > 1 ? sampler.seconds().median : 0;
  };
  std::vector<double> times(ways.size());
  std::ranges::transform(ways, times.begin(), seconds);
  return ways[std::ranges::min_element(times) - times.begin()];
}

Comparison run_solver(const std::string& name, SolverBatch shape, Setup setup) {
  const DeviceInfo info = setup.device.info();
  const bool iterates = shape.routine == BatchRoutine::syev || shape.routine == BatchRoutine::gels;
  const Index most_systems = setup.size / (iterates ? 256 : 32);  // or a vendor would take seconds
  shape.count = std::max<Index>(std::min(setup.size / (shape.rows * shape.cols), most_systems), 1);
  Restorable ours(setup.device, shape);

  // The vendor gets the same systems, in the layout that it needs.
  std::optional<Restorable> copy;
  std::optional<PreparedProduct> vendor;
  const SystemLayout of_vendor = info.is_gpu && shape.routine == BatchRoutine::gtsv
                                     ? SystemLayout::left
                                     : SystemLayout::columns;
  if (setup.peer && setup.peer->prepare_batch && std::ranges::count(setup.variants, "vendor") > 0) {
    if (std::exchange(shape.layout, of_vendor) != of_vendor) copy.emplace(setup.device, shape);
    const Restorable& systems = copy ? *copy : ours;
    vendor = fastest_of(setup.peer->prepare_batch(systems.batch(), info.kokkos_threads), systems);
  }
  if (!vendor) std::erase(setup.variants, "vendor");

  Restorable* current = &ours;
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    if (variant == "vendor" && vendor) {
      vendor->run();
      return {vendor->engine};
    }
    solve_with_kokkos(ours.batch(), info.is_gpu);
    return {info.kokkos_space};
  };
  const TimingHooks hooks{.before_turn =
                              [&](const std::string& variant) {
                                current = variant == "vendor" && copy ? &*copy : &ours;
                              },
                          .before_run = [&] { current->restore(); },
                          .run = run,
                          .check = [&](const ExecutionInfo&) { return current->judge(); },
                          .pace = 0.1};
  return {name,
          setup.input,
          info.kind(),
          setup.size,
          static_cast<double>(shape.count),
          "sys",
          "vendor",
          time_variants(setup, hooks)};
}

/// An input's name is like "left-53".
Workload solver_workload(const std::string& name, BatchRoutine routine) {
  std::vector<std::string> names;
  std::map<std::string, SolverBatch> shapes;
  for (const auto& [layout, word] : {std::pair{SystemLayout::right, "right"},
                                     {SystemLayout::left, "left"},
                                     {SystemLayout::columns, "columns"}}) {
    for (const Index n : batched_orders) {
      const Index rows = routine == BatchRoutine::gels ? n + (n + 1) / 2 : n;
      shapes.emplace(names.emplace_back(formatted("{}-{}", word, n)),
                     SolverBatch{routine, layout, 0, rows, routine == BatchRoutine::gtsv ? 3 : n});
    }
  }
  return {
      .name = name,
      .inputs = names,
      .variants = {"auto", "vendor"},
      .kokkos_variants = {"auto"},
      .cpu_size = 2'000'000,
      .gpu_size = 32'000'000,
      .bytes = [](double entries) { return 8 * sizeof(double) * entries; },
      .run = [=](const Setup& setup) { return run_solver(name, shapes.at(setup.input), setup); },
      .by_default = false};
}

}  // namespace

std::vector<Workload> batched_solver_workloads() {
  return {solver_workload("batched-lu", BatchRoutine::getrf),
          solver_workload("batched-lu-solve", BatchRoutine::getrs),
          solver_workload("batched-cholesky", BatchRoutine::potrf),
          solver_workload("batched-cholesky-solve", BatchRoutine::potrs),
          solver_workload("batched-least-squares", BatchRoutine::gels),
          solver_workload("batched-eigen", BatchRoutine::syev),
          solver_workload("batched-tridiagonal", BatchRoutine::gtsv)};
}

}  // namespace lockstep::perf
