// Prints how many bytes another process has left free on the GPU.

#include <cstdio>

#include "gpu/runtime.hpp"

int main() {
  namespace gpu = lockstep::detail::gpu;
  std::printf("%zu\n", gpu::memory_of(gpu::default_queue().device).free);
}
