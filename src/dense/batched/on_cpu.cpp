#include <lockstep/dense/detail/batched/on_cpu.hpp>

#include <algorithm>
#include <atomic>
#include <exception>

#include <lockstep/dense/detail/level3/gemm_driver.hpp>

namespace lockstep::detail::batched {

void share_out(const ForEachTask& threads, Index workers, Index count,
               const std::function<void(Index worker, Index first, Index end)>& work) {
  constexpr Index runs_per_worker = 16;
  if (workers == 1) return work(0, 0, count);
  const Index run = ceil_div(count, runs_per_worker * workers);
  std::atomic<Index> next = workers * run;
  std::atomic_flag has_failed;
  std::exception_ptr failure;
  threads(workers, [&](Index worker) {
    try {
      for (Index first = worker * run; first < count; first = next.fetch_add(run)) {
        work(worker, first, lesser(first + run, count));
      }
    } catch (...) {
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

Index count_workers(const Queue& queue, Index matrices, double products) {
  constexpr double enough_for_all = 5e7;
  return 2 * matrices <= queue.threads && products > enough_for_all
             ? 1
             : lesser(queue.threads, matrices);
}

template <class T>
void multiply_one(const Context<T>& context, const Batch<T>& batch) {
  const auto [count, m, n, k] = batch.extents;
  if (m == 0 || n == 0) return;
  if (!is_worth_packing(batch.extents)) {
    return context.backend->batch.multiply(context.queue, batch.slice(0, 1).oriented());
  }
  const auto matrix_of = []<class Entry>(const Stack<Entry>& stack, Index rows, Index cols) {
    return Matrix<Entry>{stack.data, rows, cols, {stack.steps.row, stack.steps.col}};
  };
  const auto op_of = [](const Stack<const T>& stack) {
    return stack.conjugated ? Op::conjugate : Op::none;
  };
  const GemmCall<T> call{"N",
                         "N",
                         batch.alpha,
                         matrix_of(batch.a, m, k),
                         matrix_of(batch.b, k, n),
                         batch.beta,
                         matrix_of(batch.c, m, n)};
  run_product(context, oriented_product(call, {op_of(batch.a), op_of(batch.b), {m, n, k}}));
}

#define LOCKSTEP_INSTANTIATE(T) template void multiply_one(const Context<T>&, const Batch<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::batched
