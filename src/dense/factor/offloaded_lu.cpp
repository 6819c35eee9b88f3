#include "dense/factor/offloaded_lu.hpp"

#include <algorithm>
#include <string>

#include <lockstep/dense/detail/contract/registry.hpp>
#include <lockstep/dense/detail/level3/planner.hpp>

#include "dense/offload/fallback.hpp"
#include "dense/offload/scheduler.hpp"

namespace lockstep::detail::lu {
namespace {

using offload::Stream;

constexpr double column_seconds = 3e-6;  // of a GPU's panels

template <class T>
double product_seconds(const Context<T>& context, const Matrix<T>& a) {
  const Index k = ceil_div(lesser(a.rows, a.cols), 3);  // for about LU's operations
  const Sum<T> operand = Sum<T>::of(nullptr, {1, std::max(a.rows, a.cols)});
  const Product<T> product{
      {a.rows, a.cols, k}, operand, operand, Targets<T>::of(nullptr, {1, a.rows})};
  return Planner<T>(*context.backend, context.queue).standard(product).seconds;
}

/// As a schedule of one step.
template <class T>
std::optional<Faults> visit(offload::DeviceState& state, const Context<T>& host, const Matrix<T>& a,
                            int* pivots, double seconds_to_beat) {
  const offload::Link& link = state.link();
  const Offload& strategies = host.options.offload;
  const Queue queue = link.queue(Stream::compute);
  Context<T> device = tuned_context<T>(queue, gpu::allocator_of(queue), host.options);

  const offload::Box box(a);
  const Index order = lesser(a.rows, a.cols);
  const Index matrix_bytes = round_up(box.image_bytes(), WorkspaceLease::alignment);
  const Index needed = matrix_bytes + order * Index{sizeof(int)};
  const Index usual = offload::cap_for(state, strategies);
  const Index cap = strategies.memory > 0
                        ? usual
                        : std::max(usual, static_cast<Index>(link.memory().free / 5 * 4));
  // For the solver's scratch, the engine's partial sums, and Strassen's.
  const bool may_fuse =
      host.options.algorithm == Algorithm::strassen || host.options.accuracy == Accuracy::normwise;
  const Index reserve =
      (Index{128} << 20) + order * Index{sizeof(T)} + (may_fuse ? matrix_bytes / 3 : 0);
  if (needed + reserve >= cap) return std::nullopt;
  const double seconds = product_seconds(device, a) +
                         2 * static_cast<double>(matrix_bytes) * state.seconds_per_byte(cap) +
                         static_cast<double>(order) * column_seconds;
  if (seconds >= seconds_to_beat) return std::nullopt;

  const std::shared_ptr<void> borrowed = link.allocate(needed);
  auto* const memory = static_cast<std::byte*>(borrowed.get());
  device.options.workspace = nullptr;
  device.options.residue_workspace = std::clamp<Index>(cap - needed - reserve, 1, matrix_bytes);

  Faults faults;
  int* const pivots_on_card = reinterpret_cast<int*>(memory + matrix_bytes);
  const auto compute = [&](const offload::Step& /*step*/) {
    const Matrix<T> image{reinterpret_cast<T*>(memory), a.rows, a.cols, box.image_strides()};
    faults = factor(SolverContext<T>(device, image.footprint()), image, pivots_on_card);
    device.backend->lu_engine->fetch(queue, pivots, pivots_on_card, order * sizeof(int));
  };
  const Patch all{0, 0, a.rows, a.cols};
  const offload::Schedule schedule{.loads = {{box, 0, {}, all}},
                                   .steps = {{{}, {}, {}, {}, true, {.loads = 1}}},
                                   .stores = {{box, 0, {.steps = 1}, all}}};
  const auto thread_counts =
      offload::ThreadCounts::of(host.queue.threads, offload::is_staged(link, box, strategies));
  const offload::Assignment assignment{state, thread_counts, schedule, memory, compute};
  offload::run({&assignment, 1}, strategies);
  return faults;
}

}  // namespace

template <class T>
std::optional<Faults> factor_on_card(const Context<T>& host, const Matrix<T>& a, int* pivots) {
  const Offload::When when = host.options.offload.when;
  const Index order = lesser(a.rows, a.cols);
  if (when == Offload::never || !host.is_on_host() || order == 0) return std::nullopt;

  constexpr double lu_slowness = 1.5;  // against a product of as many operations
  const double to_beat =
      when == Offload::always ? HUGE_VAL : lu_slowness * product_seconds(host, a);
  if (to_beat <= static_cast<double>(order + 64) * column_seconds) return std::nullopt;
  return offload::with_fallback(when, "factorisation", [&] {
    offload::DeviceState& state =
        *offload::DeviceState::of(host.options.offload.devices.numbers(), host.allocator).front();
    const auto turn = state.enter();
    return visit(state, host, a, pivots, to_beat);
  });
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::optional<Faults> factor_on_card(const Context<T>&, const Matrix<T>&, int*);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::lu
