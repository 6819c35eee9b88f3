// The blocked solvers of a GPU. Each step is one kernel for the whole batch, and most of the work
// is in batched products.

#include <algorithm>

#include <lockstep/small/detail/batched/routes.hpp>

#include "dense/factor/lu.hpp"

namespace lockstep::detail::small {
namespace {

using batched::FactoredSystems;
using batched::LowerTriangles;

template <class T>
struct Blocked {
  const Queue& queue;
  const BatchKernels<T>& kernels;
  const batched::SolverKernels<T>& leaves = kernels.solvers;

  void multiply(T alpha, const batched::Stack<const T>& a, const batched::Stack<const T>& b,
                Index depth, T beta, const Stored<T>& c) const {
    const batched::Batch<T> batch{
        {c.count, c.rows, c.cols, depth}, alpha, a, b, beta, c.under(Op::none)};
    kernels.multiply(queue, batch.oriented());
  }

  /// C -= A B
  void subtract(const Stored<T>& c, const Stored<const T>& a, const Stored<const T>& b,
                Op on_a = Op::none, Op on_b = Op::none) const {
    multiply(T(-1), a.under(on_a), b.under(on_b), a.cols, T(1), c);
  }

  /// If the operands are `reversed`, products get them the right way up.
  void trsm(const LowerTriangles<T>& lower, const Stored<T>& b, bool reversed = false) const {
    if (b.rows <= leaves.width) return leaves.substitute(queue, lower, b);
    const Index half = first_half(b.rows, leaves.width);
    const Index rest = b.rows - half;
    const auto part = [&](Index first, Index order) {
      return LowerTriangles<T>{lower.a.block(first, first, order, order), lower.has_unit_diagonal,
                               lower.conjugated};
    };
    const Stored<T> top = b.block(0, 0, half, b.cols);
    const Stored<T> bottom = b.block(half, 0, rest, b.cols);
    const Stored<const T> corner = lower.a.block(half, 0, rest, half);
    const Op op = lower.conjugated ? Op::conjugate : Op::none;
    trsm(part(0, half), top, reversed);
    if (reversed) {
      subtract(bottom.upside_down(), corner.reversed(), top.upside_down().read_only(), op);
    }
    if (!reversed) subtract(bottom, corner, top.read_only(), op);
    trsm(part(half, rest), bottom, reversed);
  }

  /// Factors the columns from `first` up to `end`.
  void getrf(const Stored<T>& a, const Stored<int>& pivots, const Stored<int>& status, int first,
             int end) const {
    const Index height = a.rows - first;
    if (end - first <= leaves.width || height <= leaves.most_order) {
      return leaves.factor_lu(queue,
                              {a.block(first, first, height, end - first), first, status, pivots});
    }
    const int spare =
        end == a.rows ? leaves.most_order - leaves.width : 0;  // the last leaf is wider
    const auto middle = static_cast<int>(first + first_half(end - first - spare, leaves.width));
    const auto block = [&](Index top, Index bottom, int left, int right) {
      return a.block(top, left, bottom - top, right - left);
    };
    getrf(a, pivots, status, first, middle);
    leaves.swap(queue, {block(0, a.rows, middle, end), pivots.read_only(), first, middle});
    trsm({block(first, middle, first, middle).read_only(), true, false},
         block(first, middle, middle, end));
    subtract(block(middle, a.rows, middle, end), block(middle, a.rows, first, middle).read_only(),
             block(first, middle, middle, end).read_only());
    getrf(a, pivots, status, middle, end);
    leaves.swap(queue, {block(0, a.rows, first, middle), pivots.read_only(), middle, end});
  }

  /// It looks left. The product for a block on the diagonal goes to `squares`, as it is no
  /// triangle.
  void potrf(const Stored<T>& a, const Stored<int>& status, T* squares) const {
    for (Index first = 0, order = 0; first < a.rows; first += order) {
      order = a.rows - first <= leaves.most_order ? a.rows - first : leaves.width;
      const Index height = a.rows - first - order;
      const Stored<T> diagonal = a.block(first, first, order, order);
      const Stored<const T> beside = a.block(first, 0, order, first).read_only();
      const Stored<T> update{
          first > 0 ? squares : nullptr, a.count, order, order, {order * order, order, 1}};
      if (first > 0) {
        multiply(T(1), beside.under(Op::none), beside.under(Op::conjugate_transpose), first, T(0),
                 update);
      }
      leaves.factor_cholesky(queue, {.a = diagonal,
                                     .first = static_cast<int>(first),
                                     .status = status,
                                     .update = update.read_only()});
      if (height == 0) break;
      const Stored<T> below = a.block(first + order, first, height, order);
      if (first > 0) {
        subtract(below, a.block(first + order, 0, height, first).read_only(), beside, Op::none,
                 Op::conjugate_transpose);
      }
      leaves.substitute(queue, {diagonal.read_only(), false, true}, below.transposed());
    }
  }

  void solve(const FactoredSystems<T>& systems) const {
    constexpr Index few_sides = 4;
    const Stored<T>& b = systems.b;
    if (b.cols <= few_sides && b.rows <= leaves.most_rows) {
      return leaves.solve_vectors(queue, systems);
    }
    const auto n = static_cast<int>(b.rows);
    if (systems.form.is_lower_unit()) leaves.swap(queue, {b, systems.pivots, 0, n});
    trsm(systems.lower(), b);
    trsm(systems.upper(), b.upside_down(), true);
    if (systems.form.is_upper_unit()) leaves.swap(queue, {b, systems.pivots, 0, n, true});
  }
};

/// Takes as many matrices at a time as its workspace holds. Interleaved ones are copied there.
template <class T>
void factor_in_slices(const Context<T>& context, const Job<T>& job) {
  constexpr Index most_workspace_bytes = Index{512} << 20;
  const Blocked<T> blocked{context.queue, context.backend->batch};
  const auto& leaves = blocked.leaves;
  const Index n = job.rows();
  const bool is_cholesky = job.routine == Routine::potrf;
  const bool copies = job.a().is_interleaved() && n > 32;
  const Index pitch = round_up(n, 4);
  const Index of_copy = copies ? n * pitch : 0;
  const Index of_square =
      is_cholesky && n > leaves.most_order ? leaves.most_order * leaves.most_order : 0;
  const Index bytes = (of_copy + of_square) * sizeof(T);
  const Index slices =
      std::clamp<Index>(ceil_div(bytes * job.count(), most_workspace_bytes), 1, job.count());
  const Index each = ceil_div(job.count(), slices);
  const WorkspaceLease lease(nullptr, context.queue, context.allocator, each * bytes);
  T* const memory = reinterpret_cast<T*>(lease.data());

  for (Index first = 0; first < job.count(); first += each) {
    const Stored<T> given = job.a().slice(first, each);
    const Stored<T> a = copies ? Stored<T>{memory, given.count, n, n, {of_copy, pitch, 1}} : given;
    const Stored<int> status = job.status.slice(first, each);
    if (copies) leaves.copy(context.queue, a, given.read_only(), is_cholesky);
    if (is_cholesky) blocked.potrf(a, status, memory + each * of_copy);
    if (!is_cholesky) blocked.getrf(a, job.ints.stored.slice(first, each), status, 0, job.rows());
    if (copies) leaves.copy(context.queue, given, a.read_only(), is_cholesky);
  }
}

}  // namespace

template <class T>
Route route_on_gpu(const Context<T>& context, const Job<T>& job) {
  constexpr int most_for_team = 512;
  constexpr int most_for_ql = 32;
  const batched::SolverKernels<T>& leaves = context.backend->batch.solvers;
  const bool has_leaves = leaves.width > 0;
  if (job.routine == Routine::syev && job.rows() > most_for_ql) return Route::large_eigen;
  if (job.routine == Routine::gtsv && job.numbers[3].stored.cols == 1) return Route::checkpoints;
  if (job.sizes.data != nullptr) return Route::packed;
  // A thread's own loads are only coalesced if the matrices are interleaved.
  const int in_registers = has_leaves && !job.a().is_interleaved() ? 2 : most_in_registers<T>;
  if (job.routine == Routine::getrf && job.rows() <= in_registers) return Route::registers;
  if (job.routine != Routine::getrf && job.rows() <= 5) return Route::packed;
  if (job.routine == Routine::getrf &&
      job.rows() > (has_leaves ? leaves.most_rows : most_for_team)) {
    return job.rows() > most_for_team ? Route::one_by_one : Route::packed;
  }
  return has_leaves && is_blocked(job.routine) ? Route::blocked : Route::packed;
}

template <class T>
void run_blocked(const Context<T>& context, const Job<T>& job) {
  if (job.routine != Routine::solve) return factor_in_slices(context, job);
  if (job.numbers[1].stored.cols == 0) return;
  Blocked<T>{context.queue, context.backend->batch}.solve(
      {job.a().read_only(), job.settings.form, job.ints.stored.read_only(), job.numbers[1].stored});
}

template <class T>
void factor_one_by_one(const Context<T>& context, const Job<T>& job, int* pivots) {
  refuse_capture(context.queue, job.name);
  const SolverContext<T> solver(context, job.a()[0].footprint());
  for (Index matrix = 0; matrix < job.count(); ++matrix) {
    static_cast<void>(lu::factor(solver, job.a()[matrix], pivots + matrix * job.rows()));
  }
}

#define LOCKSTEP_INSTANTIATE(T)                                  \
  template Route route_on_gpu(const Context<T>&, const Job<T>&); \
  template void run_blocked(const Context<T>&, const Job<T>&);   \
  template void factor_one_by_one(const Context<T>&, const Job<T>&, int*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::small
