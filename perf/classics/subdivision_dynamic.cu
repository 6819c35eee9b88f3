#include <stdexcept>
#include <string>

#include "classics/subdivision.hpp"

namespace lockstep::perf {
namespace {

/// A block takes a quarter of `parent`, or without one, a first square.
__global__ void subdivide(Fractal fractal, int* picture, Square parent) {
  const int number = static_cast<int>(blockIdx.x);
  const Square square = parent.side > 0 ? parent.quarter(number) : Square::first(number, fractal);
  __shared__ int corner;
  const int thread = static_cast<int>(threadIdx.x);
  const int own = square.border_dwell(thread % (4 * square.side), fractal);
  if (thread == 0) corner = own;
  __syncthreads();
  bool differs = own != corner;
  for (int i = thread + Square::threads; i < 4 * square.side; i += Square::threads) {
    differs |= square.border_dwell(i, fractal) != corner;
  }
  differs = __syncthreads_or(differs);

  if (differs && square.side > Square::last_side) {
    if (thread == 0) {
      subdivide<<<4, Square::threads, 0, cudaStreamFireAndForget>>>(fractal, picture, square);
    }
    return;
  }
  for (int i = thread; i < square.side * square.side; i += Square::threads) {
    square.paint(i, differs ? -1 : corner, fractal, picture);
  }
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string("dynamic parallelism: ") + cudaGetErrorString(status));
}

}  // namespace

void subdivide_dynamically(Fractal fractal, int* picture, void* stream) {
  const int across = fractal.side / Square::first_side;
  static std::size_t room = 2048;  // CUDA's default. A launch past the limit fails.
  if (const std::size_t launches = std::size_t{1 + 4 + 16} * across * across; launches > room) {
    check(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, launches));
    room = launches;
  }
  const auto on = static_cast<cudaStream_t>(stream);
  subdivide<<<across * across, Square::threads, 0, on>>>(fractal, picture, {});
  check(cudaGetLastError());
  check(cudaStreamSynchronize(on));
}

}  // namespace lockstep::perf
