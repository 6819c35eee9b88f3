// Whether a product of host matrices goes to the GPU.

#include <lockstep/dense/detail/offload.hpp>

#include "dense/offload/scheduler.hpp"

namespace lockstep::detail::offload {
namespace {

/// On a link that is faster than any, so that small products never wake the GPU.
template <class T>
double least_seconds(Shape shape) {
  constexpr double round_trip = 1e-4;
  constexpr double byte_seconds = 2e-11;
  const auto [m, n, k] = shape;
  return round_trip + static_cast<double>(m * k + k * n + m * n) * sizeof(T) * byte_seconds;
}

}  // namespace

template <class T>
std::optional<GemmInfo> multiply(const RatedEngine<T>& cpu, const Queue& queue,
                                 const Allocator& allocator, const Product<T>& product,
                                 const GemmOptions& options) {
  const bool must = options.offload.when == Offload::always;
  const double cpu_seconds = Planner<T>(cpu, queue).standard(product).seconds;
  if (!must && cpu_seconds <= least_seconds<T>(product.shape)) return std::nullopt;
  try {
    Station& station = Station::current(allocator);
    const auto turn = station.enter();
    const Processors<T> processors{cpu, queue, allocator,
                                   best_engine<T>(station.link().queue(Stream::compute)), station};
    const Schedule schedule = plan(processors, product, options);
    if (!must && cpu_seconds <= schedule.device_seconds) return std::nullopt;
    return run(processors, product, options, schedule);
  } catch (const Interruption& interruption) {
    if (!must && !interruption.has_written) return std::nullopt;
    throw;
  } catch (const Error& error) {
    if (must) throw Error(std::string("cannot offload the product: ") + error.what());
    return std::nullopt;
  }
}

#define LOCKSTEP_INSTANTIATE(T)                                                                    \
  template std::optional<GemmInfo> multiply(const RatedEngine<T>&, const Queue&, const Allocator&, \
                                            const Product<T>&, const GemmOptions&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::offload
