#include <cstddef>
#include <cstdlib>
#include <string>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/gemm_driver.hpp>
#include <lockstep/dense/detail/tuned_engines.hpp>

#include "blas/devices.hpp"
#include "blas/messages.hpp"
#include "blas/process.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail::blas {
namespace {

/// On the card every column starts on 16 bytes, which the engines copy fastest.
template <class T>
Index pitch_for(const Matrix<T>& matrix) {
  return round_up(matrix.rows, 16 / sizeof(T));
}

template <class From, class T>
void copy_matrix(const Queue& queue, const Matrix<T>& to, const Matrix<From>& from) {
  const auto bytes = [](Index entries) { return entries * sizeof(T); };
  gpu::copy(queue, to.data, from.data,
            {bytes(to.rows), static_cast<std::size_t>(to.cols), bytes(to.strides.col),
             bytes(from.strides.col)});
}

}  // namespace

template <class T>
Means on_gpu(Call<T> call, GemmOptions options) {
  if (is_forked()) throw Error("this process is the child of a fork");
  static const auto& obstacle = *new std::string(gpu::obstacle());  // never destroyed
  if (!obstacle.empty()) throw Error(obstacle);

  const Queue queue = gpu::default_queue();
  const RatedEngine<T>& engine = best_engine<T>(queue);
  const Allocator allocator = gpu::allocator_of(queue);
  const auto entries = [](const auto& matrix) { return pitch_for(matrix) * matrix.cols; };
  const ThreadMemory memory;
  const WorkspaceLease operands(&memory->device_operands, queue, allocator,
                                (entries(call.a) + entries(call.b) + entries(call.c)) * sizeof(T));

  T* free = reinterpret_cast<T*>(operands.data());
  const auto place = [&](const auto& host, bool is_read) {
    const Matrix<T> device{free, host.rows, host.cols, {1, pitch_for(host)}};
    free += entries(host);
    if (is_read) copy_matrix(queue, device, host);
    return device;
  };
  for (Matrix<const T>* operand : {&call.a, &call.b}) {
    const Matrix<T> device = place(*operand, true);
    *operand = {device.data, device.rows, device.cols, device.strides};
  }
  const Matrix<T> host_c = call.c;
  call.c = place(host_c, !(call.beta == T(0)));

  options.workspace = &memory->device;
  const GemmInfo info =
      run_product(engine, queue, allocator, oriented_product(call, call.checked), options).info;
  gpu::wait(queue);
  try {
    copy_matrix(queue, host_c, call.c);
    gpu::wait(queue);
  } catch (const Error& error) {
    say(std::string("C is half written, and cannot be computed again: ") + error.what());
    std::abort();
  }
  return {info};
}

#define LOCKSTEP_INSTANTIATE(T) template Means on_gpu(Call<T>, GemmOptions);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::blas
