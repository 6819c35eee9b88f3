#include "kernels.hpp"
#include "launch.cuh"

namespace lockstep::cuda {

using detail::Index;

constexpr int update_threads = 256;

template <class T>
__global__ void __launch_bounds__(update_threads)
    update_kernel(const __grid_constant__ detail::Update<T> update) {
  const Index entry = Index{blockIdx.x} * update_threads + threadIdx.x;
  if (entry < update.rows * update.cols) update(entry % update.rows, entry / update.rows);
}

template <class T>
void update(const detail::Queue& queue, const detail::Update<T>& update) {
  launch(queue, update_kernel<T>, detail::ceil_div(update.rows * update.cols, update_threads),
         update_threads, 0, update);
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void update(const detail::Queue&, const detail::Update<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

int compiled_architecture(int device) {
  const DeviceScope scope(device);
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, update_kernel<float>);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion) {
    cudaGetLastError();
    return 0;
  }
  check(status, "load the kernels");
  return attributes.ptxVersion;
}

}  // namespace lockstep::cuda
