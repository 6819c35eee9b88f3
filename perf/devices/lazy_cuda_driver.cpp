// A CUDA Kokkos calls three functions of the driver's library, and a program that is linked to that
// library cannot even start where there is no driver. These stand in for them and load the driver
// when called, so that the linker can drop it.

#include <cuda.h>

#include "support/shared_library.hpp"

namespace {

template <class... Arguments>
CUresult call_driver(const char* symbol, Arguments... arguments) {
  static const lockstep::perf::SharedLibrary driver("libcuda.so.1");
  auto* const function = driver.find<CUresult(Arguments...)>(symbol);
  return function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_INITIALIZED;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the driver's names
CUresult cuStreamGetCtx(CUstream hStream, CUcontext* pctx) {
  return call_driver("cuStreamGetCtx", hStream, pctx);
}
CUresult cuCtxPushCurrent(CUcontext ctx) { return call_driver("cuCtxPushCurrent_v2", ctx); }
CUresult cuCtxGetDevice(CUdevice* device) { return call_driver("cuCtxGetDevice", device); }
// NOLINTEND(readability-identifier-naming)
