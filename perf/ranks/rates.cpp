#include "ranks/rates.hpp"

#include <algorithm>

#include "workloads/gemm.hpp"

namespace lockstep::perf {

namespace scaling = inspect::scaling;

/// Of C, for copies and messages: about a panel.
static Index probe_cols(Shape step) { return std::min({step.n, step.k, Index{4096}}); }

/// Ranks that share a GPU wait for their turn on it, which takes far longer than one copy does.
static int copies_per_probe(const Device& device) { return device.info().is_gpu ? 32 : 1; }

Rates::Rates(const Device& device, const mpi::Grid& grid, Index order, Index block)
    : device_(device),
      grid_(grid),
      task_{{order, order, order}},
      ranks_{grid.rows(), grid.cols(), block},
      step_(scaling::step_of({.flops = 0, .memory_bandwidth = 0, .has_gpus = device.info().is_gpu},
                             task_, ranks_)),
      host_(random_matrix({}, step_.m * step_.k + step_.k * step_.n + 2 * step_.m * step_.n, 1, 1)),
      memory_(device.copy_of(host_)) {}

void Rates::measure() {
  using inspect::LocalMatrix;
  const auto [m, n, k] = step_;
  const LocalMatrix a{static_cast<double*>(memory_.get()), m, k};
  const LocalMatrix b{a.data + m * k, k, n};
  const LocalMatrix c{b.data + k * n, m, n};
  const LocalMatrix probe{c.data, m, probe_cols(step_)};
  const LocalMatrix spare{c.data + m * n, m, probe.cols};
  inspect::ProductSteps steps(device_.processor(), grid_, m * probe.cols);
  const auto sample = [&](Sampler& sampler, const std::function<void()>& work) {
    const auto run = [&] {
      work();
      steps.wait();
    };
    sampler.take_turn(run, 1, [] { MPI_Barrier(MPI_COMM_WORLD); }, slowest_of_all);
  };
  sample(product_, [&] { steps.subtract(c, a, b); });
  const int copies = copies_per_probe(device_);
  sample(copy_, [&] {
    for (int each = 0; each < copies; ++each) steps.copy(spare, probe);
  });

  sample(message_, [&] { steps.exchange(spare, probe); });
  steps.finish();
}

double Rates::predict(int strassen_depth) const {
  const auto bytes = static_cast<double>(step_.m * probe_cols(step_)) * sizeof(double);
  const double flops = 2 * static_cast<double>(step_.m * step_.n) * static_cast<double>(step_.k);
  const double copy_seconds = copy_.seconds().median / copies_per_probe(device_);
  // Each rank counts as a node, whose network includes any staging.
  const scaling::Cluster cluster{.flops = flops / product_.seconds().median,
                                 .memory_bandwidth = 2 * bytes / copy_seconds,
                                 .has_gpus = device_.info().is_gpu,
                                 .network_bandwidth = bytes / message_.seconds().median};
  scaling::Task task = task_;
  task.depth = strassen_depth;
  return scaling::seconds_over_ranks(cluster, task, ranks_);
}

}  // namespace lockstep::perf
