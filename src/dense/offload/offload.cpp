// Whether a product of host matrices goes to the GPUs.

#include <lockstep/dense/detail/offload.hpp>

#include <set>

#include "dense/offload/fleet.hpp"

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

/// In one order, so that calls with different lists cannot wait for each other.
std::vector<std::unique_lock<std::mutex>> enter_all(const std::vector<Station*>& stations) {
  std::vector<std::unique_lock<std::mutex>> turns;
  turns.reserve(stations.size());
  for (Station* const station : std::set(stations.begin(), stations.end())) {
    turns.push_back(station->enter());
  }
  return turns;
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
    const std::vector<Station*> stations =
        Station::of(options.offload.devices.numbers(), allocator);
    const auto turns = enter_all(stations);
    Fleet<T> fleet{cpu, queue, allocator};
    for (Station* const station : stations) {
      fleet.members.push_back({best_engine<T>(station->link().queue(Stream::compute)), *station});
    }
    const std::vector<Share<T>> shares = plan(fleet, product, options);
    if (!must && cpu_seconds <= seconds_for(shares)) return std::nullopt;
    return run(shares, options);
  } catch (const UnknownDevice&) {
    throw;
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
