#pragma once

// A batched solver's choice of kernels.

#include <string>

#include <lockstep/dense/detail/batched/launch.hpp>
#include <lockstep/small/detail/batched/checkpoints.hpp>
#include <lockstep/small/detail/batched/kernels.hpp>
#include <lockstep/small/detail/batched/routes.hpp>
#include <lockstep/small/detail/large_eigen/on_gpu.hpp>

namespace lockstep::detail::small {

template <class Space, class T>
void run_on_gpu(const std::string& label, const Space& space, const Context<T>& context,
                const Job<T>& job) {
  const Route route = route_on_gpu(context, job);
  if (route == Route::blocked) return run_blocked(context, job);
  if constexpr (!is_complex<T>) {
    if (route == Route::large_eigen) return solve_large_eigenproblems(label, space, context, job);
  }
  if (route == Route::checkpoints) return solve_tridiagonals(label, space, context, job);
  if (route == Route::registers) {
    const auto launch = [&]<int Most>(const RegisterKernel<T, Most>& kernel) {
      for_each_index(label, space, job.count(), kernel);
    };
    if (job.rows() <= 4) return launch(RegisterKernel<T, 4>{job.a(), job.ints.stored, job.status});
    return launch(RegisterKernel<T, most_in_registers<T>>{job.a(), job.ints.stored, job.status});
  }
  if (route == Route::one_by_one) {
    const WorkspaceLease lease(nullptr, context.queue, context.allocator,
                               job.count() * job.rows() * sizeof(int));
    int* const pivots = reinterpret_cast<int*>(lease.data());
    factor_one_by_one(context, job, pivots);
    return for_each_index(label, space, job.count(), FinishFactors<T>{job, pivots});
  }
  visit_routine<T>(job.routine, [&]<Routine Which>(RoutineIs<Which>) {
    launch_routine<Which>(label, space, context, job);
  });
}

template <class Space, class T>
void dispatch(const Space& space, const Job<T>& job) {
  const std::string label = std::string("Lockstep::") + job.name;
  const Region region(label.c_str());
  if (job.count() == 0) return;
  batched::check_sizes(space, job.name, job.sizes, {job.rows(), job.cols()});
  const Context<T> context = context_of<T>(space, {});
  if constexpr (runs_on_host<Space>) run_on_cpu(context, job, batched::threads_of(label, space));
  if constexpr (!runs_on_host<Space>) run_on_gpu(label, space, context, job);
}

// The library holds these, so a caller's file compiles no kernel.
#define LOCKSTEP_DISPATCH_JOB(T, Space, ...) \
  __VA_ARGS__ template void dispatch<Space, T>(const Space&, const Job<T>&);
#define LOCKSTEP_DECLARE(Space) LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_DISPATCH_JOB, Space, extern)
LOCKSTEP_FOR_EACH_SPACE(LOCKSTEP_DECLARE)
#undef LOCKSTEP_DECLARE

}  // namespace lockstep::detail::small
