#pragma once

// The vendor libraries that Lockstep is timed against. They are loaded when needed, so the tool
// runs without them and can be pointed at a newer one without a rebuild.

#include <functional>
#include <optional>
#include <string>

#include "devices/device.hpp"

namespace lockstep::perf {

struct Peer {
  std::string name;
  std::function<void(const DeviceProduct&)> multiply;  ///< waits for its work
};

/// The CBLAS library that `library` names. If that is empty, the first well-known one installed.
std::optional<Peer> load_cpu_peer(const std::string& library);

std::optional<Peer> load_gpu_peer();

}  // namespace lockstep::perf
