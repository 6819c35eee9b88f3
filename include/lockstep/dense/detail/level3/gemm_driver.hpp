#pragma once

// A gemm call in a given context: check, orientation, trivial cases, plan, workspace, run.

#include <algorithm>
#include <type_traits>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/contract/context.hpp>
#include <lockstep/dense/detail/contract/methods.hpp>
#include <lockstep/dense/detail/level3/gemm_call.hpp>
#include <lockstep/dense/detail/level3/recent_plans.hpp>

namespace lockstep::detail {

/// The stride along an extent of one is arbitrary. This makes it rank as the larger one.
template <class T>
Strides ranked_strides(const Matrix<T>& matrix) {
  const Strides strides = matrix.strides;
  if (matrix.cols == 1) return {strides.row, strides.row * (matrix.rows + 1)};
  if (matrix.rows == 1) return {strides.col * (matrix.cols + 1), strides.col};
  return strides;
}

template <class T>
Sum<T> operand_of(const Matrix<const T>& matrix, Op op) {
  const bool conjugates = op == Op::conjugate_transpose || op == Op::conjugate;
  const auto stored = Sum<T>::of(matrix.data, ranked_strides(matrix), conjugates);
  return transposes(op) ? stored.transposed() : stored;
}

/// Engines want C's rows adjacent, so the result may be the call's transpose.
template <class T>
Product<T> oriented_product(const GemmCall<T>& call, const CheckedGemm& checked) {
  const Product<T> product{
      checked.shape, operand_of(call.a, checked.op_a), operand_of(call.b, checked.op_b),
      Targets<T>::of(call.c.data, ranked_strides(call.c), call.alpha, call.beta), call.finish};
  return product.c.strides.row <= product.c.strides.col ? product : product.transposed();
}

/// Checks a call.
template <class T>
Product<T> product_of(const GemmCall<T>& call, const GemmOptions& options) {
  return oriented_product(call, check_gemm(call.trans_a, call.trans_b, call.a.footprint(),
                                           call.b.footprint(), call.c.footprint(), options));
}

/// A plan's workspace: the engine's scratch, and after it Strassen's sums.
struct WorkspaceLayout {
  std::size_t scratch_bytes;
  std::size_t total_bytes;
};

template <class T>
WorkspaceLayout workspace_for(const Engine<T>& engine, const Queue& queue, Shape shape,
                              const Plan& plan) {
  if (plan.depth == 0) return {plan.route.scratch_bytes, plan.route.scratch_bytes};
  const Strassen<T> strassen(shape, plan.depth, plan.fusion);
  std::size_t scratch = 0;
  for (const Shape part : strassen.product_shapes()) {
    if (part.m == 0 || part.n == 0 || part.k <= 1) continue;
    scratch = std::max(scratch, engine.scratch_bytes(queue, part));
  }
  scratch = round_up(static_cast<Index>(scratch), WorkspaceLease::alignment);
  return {scratch, scratch + strassen.workspace_entries() * sizeof(T)};
}

template <class T>
void run_plan(const Context<T>& context, const Product<T>& product, const Plan& plan) {
  const Engine<T>& engine = *context.backend->engine;
  const Queue& queue = context.queue;
  const WorkspaceLayout layout = workspace_for(engine, queue, product.shape, plan);
  const WorkspaceLease workspace(context.options.workspace, queue, context.allocator,
                                 layout.total_bytes);
  if (product.shape.k == 1) return engine.update(queue, product.as_outer_product());
  if (plan.depth == 0) return engine.multiply(queue, product, plan.route, workspace.data());

  const Planner<T> planner(*context.backend, queue);
  const auto run = [&]<class Task>(const Task& task) {
    if constexpr (std::is_same_v<Task, Product<T>>) {
      engine.multiply(queue, task, planner.standard(task).route, workspace.data());
    } else if constexpr (std::is_same_v<Task, QuadrantSums<T>>) {
      engine.sum_quadrants(queue, task);
    } else {
      engine.update(queue, task);
    }
  };
  T* const sums = reinterpret_cast<T*>(workspace.data() + layout.scratch_bytes);
  Strassen<T>(product.shape, plan.depth, plan.fusion).for_each_task(product, sums, run);
}

template <class T>
GemmResult run_product(const Context<T>& context, const Product<T>& product) {
  const Backend<T>& backend = *context.backend;
  const GemmOptions& options = context.options;
  const GemmInfo info{backend.traits.name, 0, backend.why_portable};
  const auto [m, n, k] = product.shape;
  if (m == 0 || n == 0) return {info};
  if (const Target<T>& c = product.c.blocks[0]; k == 0 || c.alpha == T(0)) {
    const auto scaled_c =
        Targets<T>::of(c.data, product.c.strides, T(0), c.beta).within(product.c.diagonals);
    if (!(c.beta == T(1))) backend.engine->update(context.queue, {m, n, scaled_c});
    return {info};
  }

  if (options.offload.when != Offload::never && context.is_on_host() &&
      product.c.diagonals.is_whole()) {
    if constexpr (has_tuned_kernels<T>) {
      if (const auto offloaded = try_offload(context, product)) return {*offloaded};
    } else if (options.offload.when == Offload::always) {
      throw Error("lockstep::gemm: only float, double and their complex types can be offloaded");
    }
  }

  static thread_local RecentPlans<T> recent;
  const Plan plan = backend.is_permanent
                        ? recent.plan(backend, context.queue, product, options)
                        : Planner<T>(backend, context.queue).plan(product, options);
  if constexpr (has_tuned_kernels<T>) {
    if (const auto by_residues = try_residues(context, product, plan.seconds)) {
      return {*by_residues};
    }
  }
  run_plan(context, product, plan);
  return {{info.engine, plan.depth, info.why_portable}, plan.route.finishes};
}

// The library holds these, and with them the planner and Strassen's recursion.
#define LOCKSTEP_RUN_PRODUCT(T, ...) \
  __VA_ARGS__ template GemmResult run_product<T>(const Context<T>&, const Product<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_RUN_PRODUCT, extern)

template <class T>
GemmResult run_gemm(const Context<T>& context, const GemmCall<T>& call) {
  return run_product(context, product_of(call, context.options));
}

}  // namespace lockstep::detail
