#include "report/transfers.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace lockstep::perf {

double transfer_seconds(const inspect::Processor& gpu, const Cost& cost) {
  const auto in = static_cast<std::size_t>(cost.input_bytes);
  const auto out = static_cast<std::size_t>(cost.output_bytes);
  if (!gpu.is_gpu() || in + out == 0 || !inspect::gpu_obstacle().empty()) return 0;

  // Pinning is slow, and pieces of this size already travel at the link's full rate.
  const std::size_t piece = std::min(std::max(in, out), std::size_t{32} << 20);
  const auto on_host = gpu.allocate_pinned(piece);
  const auto on_card = gpu.allocate(piece);
  const auto send = [&](void* to, const void* from, std::size_t bytes) {
    for (std::size_t sent = 0; sent < bytes; sent += piece) {
      gpu.copy(to, from, std::min(piece, bytes - sent));
    }
  };
  const auto there_and_back = [&] {
    send(on_card.get(), on_host.get(), in);
    send(on_host.get(), on_card.get(), out);
    gpu.wait();
  };
  there_and_back();
  std::vector<double> samples(5);
  for (double& sample : samples) sample = seconds_of(there_and_back);
  return summarise(samples).median;
}

}  // namespace lockstep::perf
