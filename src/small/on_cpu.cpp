// A batch on a CPU. Small real systems run across the lanes of a vector, and others one by one.

#include <limits>

#include <lockstep/small/detail/batched/routes.hpp>

#include "small/in_lanes.hpp"
#include "small/one_by_one.hpp"

namespace lockstep::detail::small {
namespace {

/// Past these orders, the lanes' copies no longer fit the cache, or blocking gains more than they
/// do.
template <class T>
int most_order_in_lanes(const Job<T>& job, int vector_bytes) {
  constexpr int any = std::numeric_limits<int>::max();
  // One by one, each entry of an interleaved batch costs a whole line of the cache.
  if (is_blocked(job.routine) && job.a().is_interleaved()) {
    const Index full_vectors = job.count() * Index{sizeof(T)} / vector_bytes;
    if (job.routine == Routine::solve) return full_vectors >= 1 ? any : 64;
    return full_vectors >= 8 ? 160 : 64;  // fewer would leave threads idle
  }
  switch (job.routine) {
    case Routine::getrf:
      return 80;
    case Routine::solve:
      // With one right-hand side, the copy of a full matrix soon costs more than the solve.
      return job.numbers[1].stored.cols == 1 && !job.numbers[0].is_lower ? 36 : 64;
    case Routine::potrf:
    case Routine::gels:
    case Routine::syev:
      return vector_bytes == 64 ? 56 : 36;
    default:
      return any;
  }
}

}  // namespace

template <class T>
void run_on_cpu(const Context<T>& context, const Job<T>& job, const batched::ForEachTask& threads) {
  const auto with_memory = [&](Index workers, Index items, Index bytes, const auto& work) {
    const Index each = round_up(bytes, WorkspaceLease::alignment);
    const WorkspaceLease lease(nullptr, context.queue, context.allocator, workers * each);
    batched::share_out(threads, workers, items, [&](Index worker, Index first, Index end) {
      work(first, end, lease.data() + worker * each);
    });
  };

  if constexpr (!is_complex<T>) {
    constexpr Index most_bytes = Index{32} << 20;
    const Packing packing = Packing::of(job, false);
    const int vector_bytes = context.backend->batch.vector_bytes;
    const Index width = vector_bytes / sizeof(T);
    const Index bytes = Index{packing.entries + packing.ints} * vector_bytes;
    if (job.sizes.data == nullptr && job.cols() <= most_order_in_lanes(job, vector_bytes) &&
        bytes <= most_bytes) {
      const Index groups = ceil_div(job.count(), width);
      return with_memory(lesser(context.queue.threads, groups), groups, bytes,
                         [&](Index first, Index end, std::byte* memory) {
                           with_vectors_of(context, [&]<int Bytes>() {
                             run_in_lanes<T, Bytes>(job, packing, first * width,
                                                    lesser(end * width, job.count()), memory);
                           });
                         });
    }
  }

  const double order = is_blocked(job.routine) ? job.rows() : 0;
  const Index workers =
      batched::count_workers(context.queue, job.count(), order * order * order / 3);
  const Context<T> own = batched::context_of_worker(context, workers);
  with_memory(workers, job.count(), bytes_for_one(job),
              [&](Index first, Index end, std::byte* memory) {
                const SolverContext<T> solver(
                    own, {nullptr, sizeof(T), job.rows(), 0, job.cols()});  // any strides
                for (Index matrix = first; matrix < end; ++matrix) {
                  run_one(solver, job, matrix, memory);
                }
              });
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void run_on_cpu(const Context<T>&, const Job<T>&, const batched::ForEachTask&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::small
