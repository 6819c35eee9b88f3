#include "mpi/interposer.hpp"

#include <mpi.h>

#include <cstdlib>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/runtime.hpp"
#include "support/environment.hpp"

namespace lockstep::test {
namespace {

namespace gpu = detail::gpu;

struct Arrival {
  void* on_gpu;
  std::vector<std::byte> on_host;
};

Traffic traffic;
std::vector<std::vector<std::byte>> departures;  // the tests are small, so all are kept
std::map<MPI_Request, Arrival> arrivals;

std::size_t bytes_of(int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return static_cast<std::size_t>(size) * count;
}

/// The library's own staging buffers are pinned.
bool is_on_gpu(const void* data) { return plays_gpu_aware_mpi() && !gpu::is_pinned(data); }

/// Like a real MPI, this knows nothing of the library's streams, and does not wait for them.
void copy_now(void* to, const void* from, std::size_t bytes) {
  static const detail::Queue own =
      gpu::new_stream(device().processor().queue().device, gpu::Priority::high);
  gpu::copy(own, to, from, {bytes});
  gpu::wait(own);
}

void deliver(const std::vector<MPI_Request>& posted, int which) {
  if (which == MPI_UNDEFINED) return;
  if (const auto arrival = arrivals.extract(posted[which])) {
    const auto& [on_gpu, on_host] = arrival.mapped();
    copy_now(on_gpu, on_host.data(), on_host.size());
  }
}

}  // namespace

Traffic take_traffic() { return std::exchange(traffic, {}); }

bool plays_gpu_aware_mpi() {
  const char* const choice = std::getenv("LOCKSTEP_MPI_GPU_AWARE");
  return choice != nullptr && std::string_view(choice) == "1" && on_gpu();
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-*)
extern "C" {

int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag,
              MPI_Comm communicator, MPI_Request* request) {
  const std::size_t bytes = bytes_of(count, type);
  traffic.bytes += static_cast<std::int64_t>(bytes);
  if (is_on_gpu(data)) {
    traffic.bytes_from_gpu += static_cast<std::int64_t>(bytes);
    copy_now(departures.emplace_back(bytes).data(), data, bytes);
    data = departures.back().data();
  }
  return PMPI_Isend(data, count, type, rank, tag, communicator, request);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm communicator,
              MPI_Request* request) {
  if (!is_on_gpu(data)) return PMPI_Irecv(data, count, type, rank, tag, communicator, request);
  // MPI may write from now on, so NaNs go in at once, under any kernel that still reads the buffer.
  std::vector<std::byte> on_host(bytes_of(count, type), std::byte{0xFF});
  copy_now(data, on_host.data(), on_host.size());
  const int status = PMPI_Irecv(on_host.data(), count, type, rank, tag, communicator, request);
  arrivals[*request] = {data, std::move(on_host)};
  return status;
}

int MPI_Waitany(int count, MPI_Request* requests, int* which, MPI_Status* status) {
  if (arrivals.empty()) return PMPI_Waitany(count, requests, which, status);
  const std::vector<MPI_Request> posted(requests, requests + count);
  const int outcome = PMPI_Waitany(count, requests, which, status);
  deliver(posted, *which);
  return outcome;
}

int MPI_Testany(int count, MPI_Request* requests, int* which, int* has_come, MPI_Status* status) {
  if (arrivals.empty()) return PMPI_Testany(count, requests, which, has_come, status);
  const std::vector<MPI_Request> posted(requests, requests + count);
  const int outcome = PMPI_Testany(count, requests, which, has_come, status);
  deliver(posted, *which);
  return outcome;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-*)

}  // namespace lockstep::test
