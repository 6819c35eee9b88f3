#include "inspect/routines.hpp"

#include <algorithm>

#include <lockstep/dense/detail/contract/leaf_engine.hpp>
#include <lockstep/dense/detail/factor/routines.hpp>
#include <lockstep/dense/detail/level3/routines.hpp>

#include "inspect/typed.hpp"

namespace lockstep::inspect {

using detail::Context;

const char* engine_name(const Processor& processor, ScalarType type) {
  return in_context(processor, type, {},
                    [](const auto& context) { return context.backend->traits.name; });
}

GemmInfo gemm(const Processor& processor, const DeviceProduct& product,
              const GemmOptions& options) {
  return in_context(processor, product.type, options, [&](const auto& context) {
    return detail::run_product(context, product_in(context, product)).info;
  });
}

const char* batch_kernel_name(const Processor& processor) {
  const auto tuned = detail::backends<double>(processor.queue());
  return tuned.empty() || tuned.front().batch.multiply == nullptr ? "portable"
                                                                  : tuned.front().batch.name;
}

void gemm_batched(const Processor& gpu, const BatchProduct& batch) {
  const auto multiply = detail::best_backend<double>(gpu.queue()).batch.multiply;
  if (multiply == nullptr) throw Error("this build has no batched kernels for the GPU");
  const auto stack = []<class T>(const StridedBatch<T>& each) {
    return detail::batched::Stack<T>{each.data, {each.matrix, each.row, each.col}, false};
  };
  const auto& [count, n, a, b, c] = batch;
  const detail::batched::Batch<double> whole{{count, n, n, n}, 1, stack(a), stack(b), 0, stack(c)};
  multiply(gpu.queue(), whole.oriented());
}

void getrf(const Processor& processor, const DeviceSystem& s, const GemmOptions& options) {
  in_context(processor, s.type, options, [&]<class T>(const Context<T>& context) {
    detail::lu::getrf(context, column_major<T>(s.a, s.order, s.order),
                      column_major<int>(s.pivots, s.order, 1));
  });
}

void getrs(const Processor& processor, const DeviceSystem& s, const GemmOptions& options) {
  in_context(processor, s.type, options, [&]<class T>(const Context<T>& context) {
    detail::lu::getrs(context, "N", column_major<const T>(s.a, s.order, s.order),
                      column_major<const int>(s.pivots, s.order, 1),
                      column_major<T>(s.x, s.order, s.sides));
  });
}

Refinement gesv_mixed(const Processor& processor, const DeviceSystem& s,
                      const GemmOptions& options) {
  return in_context(processor, s.type, options, [&]<class T>(const Context<T>& full) -> Refinement {
    if constexpr (std::is_same_v<detail::RealOf<T>, double>) {
      const detail::lu::MixedContexts<T> contexts{
          full, detail::tuned_context<detail::lu::SingleOf<T>>(full.queue, full.allocator, options),
          detail::tuned_context<double>(full.queue, full.allocator, options)};
      return detail::lu::gesv_mixed(contexts, column_major<const T>(s.a, s.order, s.order),
                                    column_major<const T>(s.b, s.order, s.sides),
                                    column_major<T>(s.x, s.order, s.sides));
    } else {
      throw Error("a mixed solve needs double precision");
    }
  });
}

void gels(const Processor& processor, const LeastSquaresSystem& s) {
  in_context(processor, s.type, {}, [&]<class T>(const Context<T>& context) {
    detail::qr::gels(context, "N", column_major<T>(s.a, s.rows, s.cols),
                     column_major<T>(s.x, std::max(s.rows, s.cols), s.sides));
  });
}

void run(const Processor& processor, const DenseCall& call, const GemmOptions& options) {
  using namespace detail;
  const auto context = tuned_context<double>(processor.queue(), processor.allocator(), options);
  const auto a = column_major<double>(call.a, call.rows, call.cols);
  const auto r = column_major<double>(call.result, call.cols, call.cols);
  switch (call.routine) {
    case DenseRoutine::syrk:
      return run_syrk(context, Structure::symmetric, "L", "N", 1.0, a.read_only(), 0.0,
                      column_major<double>(call.result, call.rows, call.rows));
    case DenseRoutine::potrf:
      return cholesky::potrf(context, "L", a);
    case DenseRoutine::geqrf:
      return qr::geqrf(context, a, r.columns(0, 1));
    case DenseRoutine::orthonormalize:
      return qr::orthonormalize_checked(context, a, &r);
  }
}

LuWidths lu_widths(const Processor& processor, ScalarType type) {
  return in_context(processor, type, {}, [](const auto& context) {
    const detail::Widths widths = context.backend->leaves->lu_widths(context.queue, 1 << 20);
    return LuWidths{widths.leaf, widths.panel};
  });
}

}  // namespace lockstep::inspect
