#include <lockstep/dense/gemm_batched.hpp>
#include <lockstep/small/batched.hpp>

#include "batched/runners.hpp"
#include "devices/spaces.hpp"

namespace lockstep::perf {
namespace {

template <class Layout, class Space>
void multiply_views(const Space& space, const BatchJob& job) {
  const Index n = job.problem.n;
  const Index count = job.problem.count;
  const auto batch = job.batch();
  const Kokkos::View<const double***, Layout, Space> b(batch.b.data, count, n, n);
  const Kokkos::View<double***, Layout, Space> c(batch.c.data, count, n, n);
  if (job.problem.layout.shares_a) {
    const Kokkos::View<const double**, Layout, Space> a(batch.a.data, n, n);
    lockstep::gemm_batched(space, "N", "N", 1.0, a, b, 0.0, c);
  } else {
    const Kokkos::View<const double***, Layout, Space> a(batch.a.data, count, n, n);
    lockstep::gemm_batched(space, "N", "N", 1.0, a, b, 0.0, c);
  }
}

template <class Space>
void multiply_on(const Space& space, const BatchJob& job) {
  if (job.problem.layout.left) {
    multiply_views<Kokkos::LayoutLeft>(space, job);
  } else {
    multiply_views<Kokkos::LayoutRight>(space, job);
  }
  wait_for(space);
}

template <class Space>
void solve_on(const Space& space, const SolverBatch& batch) {
  using Kokkos::ALL;
  const auto stack = [&]<class T>(T* data, Index width) {
    const auto step = [&](Index s, Index i, Index j) { return batch.offset(s, i, j, width); };
    return Kokkos::View<T***, Kokkos::LayoutStride, Space>(
        data, Kokkos::LayoutStride(batch.count, step(1, 0, 0), batch.rows, step(0, 1, 0), width,
                                   step(0, 0, 1)));
  };
  const auto a = stack(batch.a, batch.cols);
  const auto b = Kokkos::subview(stack(batch.b, 1), ALL, ALL, 0);
  const auto pivots = Kokkos::subview(stack(batch.pivots, 1), ALL, ALL, 0);
  const Kokkos::View<int*, Space> info(batch.info, batch.count);
  const auto diagonal = [&](Index j, Index first, Index end) {
    return Kokkos::subview(a, ALL, std::pair(first, end), j);
  };
  const Index n = batch.rows;
  switch (batch.routine) {
    case BatchRoutine::getrf:
      getrf_batched(space, a, pivots, info);
      break;
    case BatchRoutine::getrs:
      getrs_batched(space, "N", a, pivots, b);
      break;
    case BatchRoutine::potrf:
      potrf_batched(space, "L", a, info);
      break;
    case BatchRoutine::potrs:
      potrs_batched(space, "L", a, b);
      break;
    case BatchRoutine::gels:
      gels_batched(space, a, b, Kokkos::subview(pivots, ALL, 0), info);
      break;
    case BatchRoutine::syev:
      syev_batched(space, "V", "L", a, b, info);
      break;
    case BatchRoutine::gtsv:
      gtsv_batched(space, diagonal(0, 1, n), diagonal(1, 0, n), diagonal(2, 0, n - 1), b, info);
  }
  wait_for(space);
}

}  // namespace

void solve_with_kokkos(const SolverBatch& batch, bool on_gpu) {
  on_space(on_gpu, [&](const auto& space) { solve_on(space, batch); });
}

void multiply_with_kokkos(const BatchJob& job, bool on_gpu) {
  if (on_gpu) return multiply_on(Kokkos::DefaultExecutionSpace(), job);
  multiply_on(Kokkos::DefaultHostExecutionSpace(), job);
}

}  // namespace lockstep::perf
