#include <lockstep/dense/gemm_batched.hpp>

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

}  // namespace

void multiply_with_kokkos(const BatchJob& job, bool on_gpu) {
  if (on_gpu) return multiply_on(Kokkos::DefaultExecutionSpace(), job);
  multiply_on(Kokkos::DefaultHostExecutionSpace(), job);
}

}  // namespace lockstep::perf
