#include <stdexcept>

#include "devices/cuda.hpp"
#include "peers/peer.hpp"

namespace lockstep::perf {

std::string cuda_obstacle() { return "this build has no CUDA back end"; }

std::string cuda_device_name() { throw std::logic_error(cuda_obstacle()); }
double cuda_available_memory() { throw std::logic_error(cuda_obstacle()); }
void cuda_fill(void* /*memory*/, std::size_t /*bytes*/, std::byte /*value*/) {
  throw std::logic_error(cuda_obstacle());
}
std::shared_ptr<void> cuda_pin(std::span<std::byte> /*memory*/) {
  throw std::logic_error(cuda_obstacle());
}
std::unique_ptr<Device> make_bare_cuda_device() { throw std::logic_error(cuda_obstacle()); }
std::optional<Peer> load_gpu_peer() { throw std::logic_error(cuda_obstacle()); }

}  // namespace lockstep::perf
