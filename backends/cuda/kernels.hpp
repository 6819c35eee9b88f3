#pragma once

#include <lockstep/dense/detail/engine.hpp>

namespace lockstep::cuda {

/// For double and Complex<double>, from sm_80 on.
template <class T>
void multiply_on_tensor_cores(const detail::Queue& queue, const detail::Product<T>& product);

template <class T>
void multiply_with_fma(const detail::Queue& queue, const detail::Product<T>& product);

template <class T>
void update(const detail::Queue& queue, const detail::Update<T>& update);

/// The architecture, such as 90, that the code which `device` would load was compiled for.
/// It is 0 if the build holds no code that the device can run.
int compiled_architecture(int device);

}  // namespace lockstep::cuda
