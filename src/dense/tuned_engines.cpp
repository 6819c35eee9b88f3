#include <lockstep/dense/detail/tuned_engines.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include <lockstep/dense/detail/machine_profile.hpp>

#include "cpu/engines.hpp"
#include "cpu/processor.hpp"
#if defined(LOCKSTEP_HAS_CUDA)
#include "cuda/engines.hpp"
#endif

namespace lockstep::detail {
namespace {

template <class T>
std::span<const Engine<T>* const> engines_on(const Queue& queue) {
  if (queue.kind == Queue::Kind::host) return cpu::engines<T>();
#if defined(LOCKSTEP_HAS_CUDA)
  if (queue.kind == Queue::Kind::cuda) return cuda::engines<T>(queue.device);
#endif
  return {};
}

/// One processor's engines, with the costs of its profile.
template <class T>
class Roster {
 public:
  explicit Roster(Queue queue) {
    const auto engines = engines_on<T>(queue);
    if (engines.empty()) return;
    const MachineProfile profile = load_profile(processor_of(queue)).profile;
    paths_.reserve(engines.size());
    for (const Engine<T>* engine : engines) {
      EngineTraits traits = engine->traits();
      traits.paths = paths_.emplace_back(profile.paths_of(traits, type_letter<T>));
      rated_.push_back({.engine = engine, .traits = traits, .is_permanent = true});
    }

    // One engine serves every shape, so that bits and speed do not jump about. The back end's own
    // order stands unless a profile clearly contradicts it.
    queue.threads = 1;
    const auto fastest = std::ranges::min_element(rated_, {}, [&](const RatedEngine<T>& rated) {
      return large_product_seconds(rated, queue) * (&rated == rated_.data() ? 0.85 : 1);
    });
    std::rotate(rated_.begin(), fastest, fastest + 1);
  }

  [[nodiscard]] std::span<const RatedEngine<T>> engines() const { return rated_; }

 private:
  static double large_product_seconds(const RatedEngine<T>& rated, const Queue& queue) {
    constexpr Index n = 2048;
    const auto operand = Sum<T>::of(nullptr, {1, n});
    return Planner<T>(rated, queue)
        .standard({{n, n, n}, operand, operand, Targets<T>::of(nullptr, {1, n})})
        .seconds;
  }

  std::vector<std::vector<Path>> paths_;
  std::vector<RatedEngine<T>> rated_;
};

}  // namespace

template <class T>
std::span<const RatedEngine<T>> tuned_engines(const Queue& queue) {
  if (queue.kind == Queue::Kind::host) {
    static const Roster<T> host(queue);
    return host.engines();
  }
  if (queue.kind != Queue::Kind::cuda) return {};
  static std::mutex mutex;
  static std::map<int, Roster<T>> cards;
  const std::lock_guard lock(mutex);
  return cards.try_emplace(queue.device, queue).first->second.engines();
}

#define LOCKSTEP_INSTANTIATE(T) \
  template std::span<const RatedEngine<T>> tuned_engines(const Queue&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)

std::string processor_of([[maybe_unused]] const Queue& queue) {
#if defined(LOCKSTEP_HAS_CUDA)
  if (queue.kind == Queue::Kind::cuda) return cuda::processor_name(queue.device);
#endif
  return cpu::processor_name();
}

int usual_threads() {
  static const int threads = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  return threads;
}

}  // namespace lockstep::detail
