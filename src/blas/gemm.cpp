#include "blas/gemm.hpp"

#include <chrono>
#include <exception>
#include <sstream>
#include <string>
#include <utility>

#include "blas/devices.hpp"
#include "blas/messages.hpp"
#include "blas/process.hpp"

namespace lockstep::detail::blas {
namespace {

Warning without_gpu;
Warning without_engine;

/// The caller cannot be told of a failure, so each way falls back on the next.
template <class T>
Means compute(const Call<T>& call, const Settings& settings) {
  try {
    if (settings.wants_gpu && call.reads_operands()) return on_gpu(call, settings.options);
  } catch (const std::exception& error) {
    without_gpu.once(std::string("using the CPU in place of the GPU: ") + error.what());
  }
  try {
    return on_cpu(call, settings.options);
  } catch (const std::exception& error) {
    without_engine.once(std::string("using slow loops in place of the engine: ") + error.what());
  }
  return by_loops(call);
}

void log(const Arguments& arguments, const Means& means, std::chrono::nanoseconds time) {
  const auto letter = [](std::optional<Op> op) {
    return "NTCR"[static_cast<int>(op.value_or(Op::none))];
  };
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line << arguments.routine << ' ' << letter(arguments.op_a) << letter(arguments.op_b)
       << " m=" << arguments.shape.m << " n=" << arguments.shape.n << " k=" << arguments.shape.k
       << " engine=" << means.info.engine << " strassen_depth=" << means.info.strassen_depth
       << " threads=" << means.threads
       << " seconds=" << std::chrono::duration<double>(time).count();
  say(line.str());
}

}  // namespace

template <class T>
void gemm(const Arguments& arguments, const void* alpha, const void* a, const void* b,
          const void* beta, void* c) {
  const auto checked = check(arguments);
  if (!checked) return;
  Index lda = arguments.lda;
  Index ldb = arguments.ldb;
  if (arguments.row_major == true) {
    std::swap(a, b);
    std::swap(lda, ldb);
  }
  const auto [m, n, k] = checked->shape;
  const Call<T> call{{.trans_a = nullptr,
                      .trans_b = nullptr,
                      .alpha = *static_cast<const T*>(alpha),
                      .a = stored(static_cast<const T*>(a), checked->op_a, m, k, lda),
                      .b = stored(static_cast<const T*>(b), checked->op_b, k, n, ldb),
                      .beta = *static_cast<const T*>(beta),
                      .c = stored(static_cast<T*>(c), Op::none, m, n, arguments.ldc)},
                     *checked};

  const Settings& chosen = settings();
  if (!chosen.logs) return static_cast<void>(compute(call, chosen));
  const auto start = std::chrono::steady_clock::now();
  const Means means = compute(call, chosen);
  log(arguments, means, std::chrono::steady_clock::now() - start);
}

#define LOCKSTEP_INSTANTIATE(T)                                                               \
  template void gemm<T>(const Arguments&, const void*, const void*, const void*, const void*, \
                        void*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::blas
