#pragma once

#include <cstddef>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/detail/queue.hpp>

namespace lockstep::detail::gpu {

struct Grid {
  Index blocks;
  int threads;
  std::size_t shared_bytes = 0;
  int layers = 1;                  ///< gridDim.y
  bool overlaps_previous = false;  ///< only for sm_90 code that calls await_previous_kernel()
  bool runs_all_at_once = false;   ///< on CUDA, for blocks that wait for each other
};

/// Defined by backends/cuda or backends/hip.
void launch(const Queue& queue, const void* kernel, const Grid& grid, const void** arguments);

template <class Arguments>
void launch(const Queue& queue, void (*kernel)(Arguments), const Grid& grid,
            const Arguments& arguments) {
  const void* pointer = &arguments;
  launch(queue, reinterpret_cast<const void*>(kernel), grid, &pointer);
}

}  // namespace lockstep::detail::gpu
