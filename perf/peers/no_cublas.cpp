#include "peers/peer.hpp"

namespace lockstep::perf {

std::optional<Peer> load_gpu_peer() { return std::nullopt; }

}  // namespace lockstep::perf
