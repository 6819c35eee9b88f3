#include "dense/factor/on_card.hpp"

#include <algorithm>
#include <string>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/planner.hpp>

#include "dense/offload/fallback.hpp"
#include "dense/offload/scheduler.hpp"

namespace lockstep::detail {
namespace {

using offload::Stream;

constexpr double column_seconds = 3e-6;  // of a GPU's panels

template <class T>
double product_seconds(const Context<T>& context, const CardJob<T>& job) {
  const Matrix<T>& a = job.a;
  const Index k = ceil_div(lesser(a.rows, a.cols), 3);  // for about LU's operations
  const Sum<T> operand = Sum<T>::of(nullptr, {1, std::max(a.rows, a.cols)});
  const Product<T> product{
      {a.rows, a.cols, k}, operand, operand, Targets<T>::of(nullptr, {1, a.rows})};
  return job.effort * Planner<T>(*context.backend, context.queue).standard(product).seconds;
}

/// As a schedule of one step.
template <class T>
bool visit(offload::DeviceState& state, const Context<T>& host, const CardJob<T>& job,
           double seconds_to_beat) {
  const Matrix<T>& a = job.a;
  const offload::Link& link = state.link();
  const Offload& strategies = host.options.offload;
  const Queue queue = link.queue(Stream::compute);
  Context<T> device = tuned_context<T>(queue, gpu::allocator_of(queue), host.options);

  const offload::Box box(a, job.part);
  const Index order = lesser(a.rows, a.cols);
  const Index matrix_bytes = round_up(box.image_bytes(), WorkspaceLease::alignment);
  const Index needed = matrix_bytes + job.spare_bytes;
  const Index usual = offload::cap_for(state, strategies);
  const Index cap = strategies.memory > 0
                        ? usual
                        : std::max(usual, static_cast<Index>(link.memory().free / 5 * 4));
  // For the solver's scratch, the engine's partial sums, and Strassen's.
  const bool may_fuse =
      host.options.algorithm == Algorithm::strassen || host.options.accuracy == Accuracy::normwise;
  const Index reserve = (Index{128} << 20) + order * Index{sizeof(T)} + job.borrowed_bytes +
                        (may_fuse ? matrix_bytes / 3 : 0);
  if (needed + reserve >= cap) return false;
  const double seconds = product_seconds(device, job) +
                         2 * static_cast<double>(matrix_bytes) * state.seconds_per_byte(cap) +
                         static_cast<double>(order) * column_seconds;
  if (seconds >= seconds_to_beat) return false;

  const std::shared_ptr<void> borrowed = link.allocate(needed);
  auto* const memory = static_cast<std::byte*>(borrowed.get());
  device.options.workspace = nullptr;
  device.options.residue_workspace = std::clamp<Index>(cap - needed - reserve, 1, matrix_bytes);

  const auto compute = [&](const offload::Step& /*step*/) {
    const Matrix<T> image{reinterpret_cast<T*>(memory), a.rows, a.cols, box.image_strides()};
    job.factor(device, image, memory + matrix_bytes);
  };
  const Patch all{0, 0, a.rows, a.cols};
  const offload::Schedule schedule{.loads = {{box, 0, {}, all}},
                                   .steps = {{{}, {}, {}, {}, true, {.loads = 1}}},
                                   .stores = {{box, 0, {.steps = 1}, all}}};
  const auto thread_counts =
      offload::ThreadCounts::of(host.queue.threads, offload::is_staged(link, box, strategies));
  const offload::Assignment assignment{state, thread_counts, schedule, memory, compute};
  offload::run({&assignment, 1}, strategies);
  return true;
}

}  // namespace

template <class T>
bool run_on_card(const Context<T>& host, const CardJob<T>& job) {
  const Offload::When when = host.options.offload.when;
  const Index order = lesser(job.a.rows, job.a.cols);
  if (when == Offload::never || !host.is_on_host() || order == 0) return false;

  constexpr double slowness = 1.5;  // against a product of as many operations
  const double to_beat = when == Offload::always ? HUGE_VAL : slowness * product_seconds(host, job);
  if (to_beat <= static_cast<double>(order + 64) * column_seconds) return false;
  const auto attempt = [&]() -> std::optional<bool> {
    offload::DeviceState& state =
        *offload::DeviceState::of(host.options.offload.devices.numbers(), host.allocator).front();
    const auto turn = state.enter();
    return visit(state, host, job, to_beat);
  };
  try {
    return offload::with_fallback(when, "factorisation", attempt).value_or(false);
  } catch (const Error& failure) {
    if (host.without_gpu == nullptr) throw;
    host.without_gpu(failure);
    return false;
  }
}

#define LOCKSTEP_INSTANTIATE(T) template bool run_on_card(const Context<T>&, const CardJob<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail
