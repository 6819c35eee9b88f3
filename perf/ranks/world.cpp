#include "ranks/world.hpp"

#include <sched.h>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <thread>

#include "ranks/launch.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

/// Ranks that the launcher has not bound would each take all of the node's cores.
int share_out_cores() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int ranks = 0;
  MPI_Comm_size(node, &ranks);
  cpu_set_t cores = cores_of_process();
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node);
  MPI_Comm_free(&node);
  if (std::getenv("OMP_NUM_THREADS") == nullptr) limit_host_threads(CPU_COUNT(&cores) / ranks);
  return ranks;
}

bool do_all_arrive_soon(MPI_Comm communicator) {
  constexpr double patience = 10;  // seconds
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(communicator, &request);
  int have_arrived = 0;
  for (const double deadline = MPI_Wtime() + patience;
       have_arrived == 0 && MPI_Wtime() < deadline;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    MPI_Test(&request, &have_arrived, MPI_STATUS_IGNORE);
  }
  return have_arrived != 0;
}

}  // namespace

World::World() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

int on_all_ranks(bool wants_gpu, const std::function<int(const RankPlacement&)>& command) {
  const World world;
  RankPlacement placement{.on_node = share_out_cores()};
  MPI_Comm_rank(MPI_COMM_WORLD, &placement.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &placement.ranks);
  if (placement.rank > 0) {
    std::cout.rdbuf(nullptr);
    std::cerr.rdbuf(nullptr);
  }
  MPI_Comm for_failures = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &for_failures);
  try {
    if (wants_gpu) placement.gpu = mpi::gpu_of_rank(MPI_COMM_WORLD).value_or(-1);
    if (!holds_on_all(placement.gpu < 0) && !holds_on_all(placement.gpu >= 0)) {
      throw InputError("some ranks see a GPU and others none; give --device cpu");
    }
    const int status = command(placement);
    MPI_Barrier(MPI_COMM_WORLD);
    return placement.rank == 0 ? status : 0;
  } catch (const std::exception& error) {
    if (!do_all_arrive_soon(for_failures)) {
      std::fprintf(stderr, "lockstep: rank %d: %s\n", placement.rank,
                   one_line(error.what()).c_str());
      MPI_Abort(MPI_COMM_WORLD, dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1);
    }
    if (placement.rank == 0) throw;
    return 0;  // or the launcher might end the first rank before it has said why
  }
}

}  // namespace lockstep::perf
