#include "ranks/rates.hpp"

#include <algorithm>

#include "mpi/shipment.hpp"
#include "workloads/gemm.hpp"

namespace lockstep::perf {

namespace scaling = detail::scaling;

/// Of C, for copies and messages: about a panel.
static Index probe_cols(detail::Shape step) { return std::min({step.n, step.k, Index{4096}}); }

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
  using detail::mpi::packed_at;
  const auto [m, n, k] = step_;
  const auto a = packed_at(static_cast<double*>(memory_.get()), m, k);
  const auto b = packed_at(a.data + m * k, k, n);
  const auto c = packed_at(b.data + k * n, m, n);
  const auto probe = c.columns(0, probe_cols(step_)).read_only();
  const auto spare = packed_at(c.data + m * n, m, probe.cols);

  detail::mpi::Agreement agreement(communicator_of(grid_), detail::Checks("compare"));
  const auto context = context_for(device_, grid_, {.algorithm = Algorithm::tiled});
  detail::mpi::Messenger messenger(communicator_of(grid_), MPI_DOUBLE);
  messenger.prepare();
  detail::mpi::Node<double> node(agreement, messenger, context.local(), nullptr, {});
  detail::mpi::Shipment<double> shipment(node, 2 * m * probe.cols);
  const auto sample = [&](Sampler& sampler, const std::function<void()>& work) {
    const auto run = [&] {
      work();
      node.wait();
    };
    sampler.take_turn(run, 1, [] { MPI_Barrier(MPI_COMM_WORLD); }, slowest_of_all);
  };
  sample(product_, [&] { node.subtract(c, a.read_only(), b.read_only()); });
  const int copies = copies_per_probe(device_);
  sample(copy_, [&] {
    for (int each = 0; each < copies; ++each) node.copy(spare, probe);
  });

  const int count = grid_.rows() * grid_.cols();
  const int rank = grid_.row() * grid_.cols() + grid_.col();
  sample(message_, [&] {
    // As many messages as in a step, because the staging of one overlaps the transfer of another.
    const int messages = std::max(grid_.rows() + grid_.cols() - 2, 1);
    for (int each = 0; each < messages; ++each) {
      const Index first = probe.cols * each / messages;
      const Index cols = probe.cols * (each + 1) / messages - first;
      shipment.send({probe.columns(first, cols)}, {(rank + each + 1) % count});
      shipment.receive({spare.columns(first, cols)}, (rank + count - each - 1) % count);
    }
    shipment.deliver();
  });
  agreement.settle();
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
