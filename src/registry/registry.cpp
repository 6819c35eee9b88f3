#include <lockstep/dense/detail/contract/registry.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/contract/self_test.hpp>
#include <lockstep/dense/detail/level3/planner.hpp>

#include "contract/residue_engine.hpp"
#include "cpu/backend.hpp"
#include "cpu/processor.hpp"
#include "gpu/backend.hpp"
#include "gpu/runtime.hpp"
#include "registry/machine_profile.hpp"

namespace lockstep::detail {
namespace {

/// One processor's back ends, with the costs of its profile.
template <class T>
class RankedBackends {
 public:
  explicit RankedBackends(Queue queue)
      : all_(queue.kind == Queue::Kind::host ? cpu::make_backends<T>()
                                             : gpu::make_backends<T>(queue.device)) {
    if (all_.empty()) return;
    const MachineProfile profile = load_profile(processor_of(queue)).profile;
    paths_.reserve(all_.size());
    for (Backend<T>& backend : all_) {
      backend.traits.paths = paths_.emplace_back(profile.paths_of(backend.traits, type_letter<T>));
      backend.is_permanent = true;
      if (backend.residue_engine == nullptr) continue;
      const auto found = profile.costs.find(
          {backend.residue_engine->traits().name, type_letter<T>, residues::profile_path_name});
      if (found != profile.costs.end()) backend.residue_costs = found->second;
    }

    // One back end serves every shape, so that bits and speed do not jump about. The order in
    // which they were made stands unless a profile clearly contradicts it.
    queue.threads = 1;
    const auto fastest = std::ranges::min_element(all_, {}, [&](const Backend<T>& backend) {
      return large_product_seconds(backend, queue) * (&backend == all_.data() ? 0.85 : 1);
    });
    std::rotate(all_.begin(), fastest, fastest + 1);
  }

  [[nodiscard]] std::span<const Backend<T>> all() const { return all_; }

 private:
  static double large_product_seconds(const Backend<T>& backend, const Queue& queue) {
    constexpr Index n = 2048;
    const auto operand = Sum<T>::of(nullptr, {1, n});
    return Planner<T>(backend, queue)
        .standard({{n, n, n}, operand, operand, Targets<T>::of(nullptr, {1, n})})
        .seconds;
  }

  std::vector<Backend<T>> all_;
  std::vector<std::vector<Path>> paths_;
};

}  // namespace

template <class T>
std::span<const Backend<T>> backends(const Queue& queue) {
  // Never destroyed, as a program may still multiply while it exits.
  if (queue.kind == Queue::Kind::host) {
    static const auto& host = *new RankedBackends<T>(queue);
    return host.all();
  }
  if (queue.kind != Queue::Kind::gpu) return {};
  static std::mutex mutex;
  static auto& cards = *new std::map<int, RankedBackends<T>>;
  const std::scoped_lock lock(mutex);
  return cards.try_emplace(queue.device, queue).first->second.all();
}

template <class T>
const Backend<T>& best_backend(const Queue& queue) {
  const auto tuned = backends<T>(queue);
  if (tuned.empty()) {
    throw Error("there is no engine for the " + processor_of(queue) + ": " + why_no_backend(queue));
  }
  const Backend<T>& best = tuned.front();
  const Queue host{.kind = Queue::Kind::host};
  if (best.traits.self_test != nullptr &&
      !passes_self_test<T>({*best.engine, queue}, {*backends<T>(host).front().engine, host})) {
    throw Error(std::string("the engine ") + best.traits.name + " has failed its self-check");
  }
  return best;
}

#define LOCKSTEP_INSTANTIATE(T)                          \
  template const Backend<T>& best_backend(const Queue&); \
  template std::span<const Backend<T>> backends(const Queue&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

const char* why_no_backend(const Queue& queue) {
  if (queue.kind != Queue::Kind::gpu) return "the tuned engines are for the host, CUDA and HIP";
  static std::mutex mutex;
  static auto& texts = *new std::map<int, std::string>;
  const std::scoped_lock lock(mutex);
  std::string& text = texts[queue.device];
  if (text.empty()) text = gpu::support_for(queue.device).obstacle;
  return text.c_str();
}

std::string processor_of(const Queue& queue) {
  if (queue.kind == Queue::Kind::gpu) return gpu::processor_name(queue.device);
  return cpu::processor_name();
}

int usual_threads() {
  static const int threads = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  return threads;
}

}  // namespace lockstep::detail
