#pragma once

// What backends/cuda and backends/hip each define. A build links one of them, or absent.cpp.

#include <string>
#include <vector>

#include <lockstep/dense/detail/contract/backend.hpp>

namespace lockstep::detail::gpu {

/// How well the build suits a device. Each text is empty if there is nothing to say.
struct Support {
  std::string obstacle = {};  ///< why it has no back end
  std::string drawback = {};  ///< why that is not at its best
};

Support support_for(int device);

/// Fastest first, and none if the build has no code for the device. Their kernels are never
/// destroyed.
template <class T>
std::vector<Backend<T>> make_backends(int device);

}  // namespace lockstep::detail::gpu
