// The Linpack benchmark on the grids, and with the blocks, that an HPL.dat names.

#include <algorithm>
#include <exception>
#include <iostream>

#include "commands/device_choice.hpp"
#include "commands/hpl_report.hpp"
#include "ranks/launch.hpp"
#include "ranks/random_grid_matrix.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "support/timing.hpp"

namespace lockstep::perf {
namespace {

template <class T>
void broadcast(std::vector<T>& values) {
  auto count = static_cast<int>(values.size());
  MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
  values.resize(count);
  MPI_Bcast(values.data(), count * static_cast<int>(sizeof(T)), MPI_BYTE, 0, MPI_COMM_WORLD);
}

/// Only the first rank needs to see the file.
HplInput read_for_all(const std::string& path, const RankPlacement& placement) {
  HplInput input;
  std::exception_ptr failure;
  try {
    if (placement.rank == 0) input = read_hpl_dat(path);
  } catch (...) {
    failure = std::current_exception();
  }
  if (!holds_on_all(!failure)) {
    if (failure) std::rethrow_exception(failure);
    throw InputError("the first rank cannot read " + path);
  }
  broadcast(input.sizes);
  broadcast(input.blocks);
  broadcast(input.grids);
  MPI_Bcast(&input.is_column_major, 1, MPI_CXX_BOOL, 0, MPI_COMM_WORLD);
  MPI_Bcast(&input.threshold, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return input;
}

HplInput usual_input(const HplRequest& request, bool has_gpu) {
  const mpi::Grid grid(MPI_COMM_WORLD);
  return {{request.size > 0 ? request.size : usual_hpl_size(has_gpu)},
          {usual_lu_block(has_gpu)},
          {{grid.rows(), grid.cols()}}};
}

/// The most that a rank needs for any run: its part of A, and the panels.
double bytes_for(const HplInput& input, const RankPlacement& placement) {
  const auto n = static_cast<double>(std::ranges::max(input.sizes));
  const double block = std::min(static_cast<double>(std::ranges::max(input.blocks)), n);
  double most = 0;
  for (const auto [rows, cols] : input.grids) {
    if (rows > placement.ranks / cols) {
      throw InputError(formatted("the grid of {} needs more than the {} ranks that are running",
                                 dimensions(rows, cols), placement.ranks));
    }
    most = std::max(most, 8 * (n * n / static_cast<double>(rows * cols) + 8 * n * block));
  }
  return most;
}

HplRun solve_random(const Device& device, const mpi::Grid& grid, Index n, Index block) {
  block = std::min(block, n);
  RandomGridMatrix a(device, grid, {n, n, block, block}, 1);
  RandomGridMatrix b(device, grid, {n, 1, block, block}, 2);
  std::vector<int> pivots(n);
  MPI_Barrier(communicator_of(grid));
  const double seconds = seconds_of(
      [&] { inspect::gesv(device.processor(), grid, a.on_device(), pivots, b.on_device()); });
  return {.n = n,
          .grid = {grid.rows(), grid.cols()},
          .is_column_major = grid.order() == mpi::Grid::column_major,
          .seconds = greatest(seconds, communicator_of(grid)),
          .residual = residual_of(a, b)};
}

void run_on_grid(const Device& device, const mpi::Grid& grid, const HplInput& input,
                 HplReport& report) {
  const Index warm_up = std::clamp<Index>(std::ranges::max(input.sizes), 1, hpl_warm_up_size);
  solve_random(device, grid, warm_up, warm_up / 4 + 1);
  for (const Index n : input.sizes) {
    for (const Index block : input.blocks) {
      if (n == 0) {
        report.skip();
        continue;
      }
      HplRun run = solve_random(device, grid, n, block);
      run.block = block;
      report.add(run);
    }
  }
}

}  // namespace

int run_hpl_on_ranks(const HplRequest& request, const RankPlacement& placement) {
  if (request.mixed) throw InputError("--mixed runs in one process only");
  const HplInput input = request.file ? read_for_all(*request.file, placement)
                                      : usual_input(request, placement.gpu >= 0);
  const double bytes = bytes_for(input, placement);
  const std::string what = formatted("Linpack of size {}", std::ranges::max(input.sizes));
  require_memory(what, bytes * placement.on_node, available_host_memory(), "host");
  const Machine machine(request.device != "cpu", placement.gpu);
  const Device& own_choice = chosen_device(machine, request.device, what, bytes);
  const Device& device = holds_on_all(own_choice.info().is_gpu) ? own_choice : machine.cpu();

  HplReport report(device, false, input.threshold);
  std::cout << "Note: " << placement.ranks << " ranks; the first has " << host_threads()
            << " of its CPU's threads. Lockstep chooses the algorithm,\n      and prints here.\n";
  for (const auto [rows, cols] : input.grids) {
    MPI_Comm members = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, placement.rank < rows * cols ? 0 : MPI_UNDEFINED, 0, &members);
    if (members == MPI_COMM_NULL) continue;
    const mpi::Grid grid(members, static_cast<int>(rows), static_cast<int>(cols),
                         input.is_column_major ? mpi::Grid::column_major : mpi::Grid::row_major);
    MPI_Comm_free(&members);
    run_on_grid(device, grid, input, report);
  }
  return report.conclude();
}

}  // namespace lockstep::perf
