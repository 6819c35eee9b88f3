#pragma once

// The ways to run a batch on an execution space.

#include <complex>
#include <string>
#include <type_traits>
#include <vector>

#include <lockstep/core/detail/launch.hpp>
#include <lockstep/dense/detail/batched/call.hpp>
#include <lockstep/dense/detail/batched/on_cpu.hpp>
#include <lockstep/dense/detail/batched/staging.hpp>
#include <lockstep/dense/detail/batched/tiles.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/gemm.hpp>

namespace lockstep::detail::batched {

/// If there are sizes, it waits for `space`.
template <class Space>
void check_sizes(const Space& space, const char* routine, Stored<const int> sizes,
                 std::initializer_list<Index> limits) {
  if (sizes.data == nullptr) return;
  refuse_capture(queue_of(space), routine);
  std::vector<int> copy(&sizes[sizes.count - 1](sizes.rows - 1, 0) - sizes.data + 1);
  copy_to_host(space, copy.data(), sizes.data, copy.size());
  sizes.data = copy.data();
  check_sizes(routine, sizes, limits);
}

/// The result refers to both arguments.
template <class Space>
ForEachTask threads_of(const std::string& label, const Space& space) {
  return [&](Index count, const std::function<void(Index)>& task) {
    for_each_index(label, space, count, task);
    wait_for(space);
  };
}

/// A tile for each thread, numbered so that neighbouring threads write neighbouring entries.
template <class T>
struct TileKernel {
  static constexpr int side = 2;

  Batch<T> batch;
  Stored<const int> sizes;
  Index tiles;
  bool interleaved;

  KOKKOS_FUNCTION void operator()(Index task) const {
    const Index line = interleaved ? batch.extents.count : tiles;
    const Index slow = task / line;
    const Index fast = task % line;
    const Batch<T> one = one_of(batch, sizes, interleaved ? fast : slow);
    const Index tile = interleaved ? slow : fast;
    if (tile < count_tiles<side, side>(one.extents)) multiply_tile<side, side>(one, 0, tile);
  }
};

/// For any space and scalar type.
template <class Space, class T>
void launch_portable(const Space& space, const Batch<T>& batch, const Stored<const int>& sizes) {
  static const std::string label = "Lockstep::gemm_batched::portable";
  constexpr int side = TileKernel<T>::side;
  const TileKernel<T> kernel{batch, sizes, count_tiles<side, side>(batch.extents),
                             batch.is_interleaved()};
  for_each_index(label, space, kernel.tiles * batch.extents.count, kernel);
}

/// For a CPU's large products, and those of different sizes.
template <class Space, class T>
void launch_on_free_threads(const Space& space, const Batch<T>& batch,
                            const Stored<const int>& sizes) {
  static const std::string label = "Lockstep::gemm_batched::products";
  const auto [count, m, n, k] = batch.extents;
  const Context<T> context = context_of<T>(space, {});
  const Index workers =
      count_workers(context.queue, count, static_cast<double>(m * n) * static_cast<double>(k));
  const Context<T> own = context_of_worker(context, workers);
  share_out(threads_of(label, space), workers, count, [&](Index, Index first, Index end) {
    for (Index matrix = first; matrix < end; ++matrix) {
      multiply_one(own, one_of(batch, sizes, matrix));
    }
  });
}

/// On a CPU, each of the instance's threads gives a slice of the batch to the back end.
template <class Space, class T>
void launch_tuned(const Space& space, const BatchKernels<T>& kernels, const Batch<T>& batch) {
  const Queue queue = queue_of(space);
  if constexpr (runs_on_host<Space>) {
    static const std::string label = "Lockstep::gemm_batched::slices";
    const Index whole_lines = batch.is_interleaved() ? 16 : 1;
    const Index each = round_up(ceil_div(batch.extents.count, queue.threads), whole_lines);
    for_each_index(label, space, ceil_div(batch.extents.count, each),
                   [=](Index slice) { kernels.multiply(queue, batch.slice(slice * each, each)); });
  } else if (kernels.solvers.copy != nullptr && is_worth_staging(batch)) {
    multiply_staged(context_of<T>(space, {}), kernels, batch);
  } else {
    kernels.multiply(queue, batch);
  }
}

template <class Space, class T>
auto view_of(const Stored<T>& stored, Index matrix) {
  using Scalar = std::remove_const_t<T>;
  using Plain = std::conditional_t<is_complex<Scalar>, std::complex<RealOf<Scalar>>, Scalar>;
  using Entry = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
  return Kokkos::View<Entry**, Kokkos::LayoutStride, Space, Kokkos::MemoryUnmanaged>(
      reinterpret_cast<Entry*>(stored.data + matrix * stored.steps.matrix),
      Kokkos::LayoutStride(stored.rows, stored.steps.row, stored.cols, stored.steps.col));
}

/// For products that can each keep the device busy.
template <class Space, class T>
void launch_one_by_one(const Space& space, const Call<T>& call) {
  using Plain = typename decltype(view_of<Space>(call.c, 0))::value_type;
  const auto plain = [](T weight) {
    if constexpr (is_complex<T>) {
      return Plain(weight.re, weight.im);
    } else {
      return weight;
    }
  };
  for (Index matrix = 0; matrix < call.c.count; ++matrix) {
    lockstep::gemm(space, call.trans_a, call.trans_b, plain(call.alpha),
                   view_of<Space>(call.a, matrix), view_of<Space>(call.b, matrix), plain(call.beta),
                   view_of<Space>(call.c, matrix));
  }
}

}  // namespace lockstep::detail::batched
