#include <lockstep/dense/detail/batched/staging.hpp>

#include <algorithm>

namespace lockstep::detail::batched {
namespace {

/// An operand, and the room that a copy of each matrix takes if it needs one.
template <class T>
struct Staged {
  Stored<T> given;
  Index pitch = round_up(given.cols, 4);  ///< so that every row is aligned
  Index entries = given.steps.is_compact() ? 0 : given.rows * pitch;
};

template <class T>
Staged<T> staged(const Stack<T>& stack, Index count, Index rows, Index cols) {
  return {{stack.data, count, rows, cols, stack.steps}};
}

}  // namespace

template <class T>
bool is_worth_staging(const Batch<T>& batch) {
  constexpr Index least_products_per_entry = 27;  // a cube of about 80, as measured on an H200
  const auto [count, m, n, k] = batch.extents;
  return !batch.is_compact() && m * n * k >= least_products_per_entry * (m * k + k * n + m * n);
}

template <class T>
void multiply_staged(const Context<T>& context, const BatchKernels<T>& kernels,
                     const Batch<T>& batch) {
  const auto [count, m, n, k] = batch.extents;
  const auto a = staged(batch.a, count, m, k);
  const auto b = staged(batch.b, count, k, n);
  const auto c = staged(batch.c, count, m, n);
  const Index entries = a.entries + b.entries + c.entries;
  const Index each = std::clamp<Index>(most_workspace_bytes / (entries * sizeof(T)), 1, count);
  const WorkspaceLease lease(nullptr, context.queue, context.allocator, each * entries * sizeof(T));
  for (Index first = 0; first < count; first += each) {
    Batch<T> part = batch.slice(first, each);
    T* free = reinterpret_cast<T*>(lease.data());
    const auto stage = [&](const auto& operand, auto& stack, bool is_read) {
      const auto given = operand.given.slice(first, each);
      const Stored<T> copy{
          free, given.count, given.rows, given.cols, {operand.entries, operand.pitch, 1}};
      if (operand.entries == 0) return copy;
      if (is_read) kernels.solvers.copy(context.queue, copy, given.read_only(), false);
      stack = {copy.data, copy.steps, stack.conjugated};
      free += each * operand.entries;
      return copy;
    };
    stage(a, part.a, true);
    stage(b, part.b, true);
    const Stored<T> result = stage(c, part.c, batch.reads_c());
    kernels.multiply(context.queue, part.oriented());
    if (c.entries > 0) {
      kernels.solvers.copy(context.queue, c.given.slice(first, each), result.read_only(), false);
    }
  }
}

#define LOCKSTEP_INSTANTIATE(T)                    \
  template bool is_worth_staging(const Batch<T>&); \
  template void multiply_staged(const Context<T>&, const BatchKernels<T>&, const Batch<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::batched
