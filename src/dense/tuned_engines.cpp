#include <lockstep/dense/detail/tuned_engines.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <lockstep/core/error.hpp>
#include <lockstep/dense/detail/machine_profile.hpp>
#include <lockstep/dense/detail/trial.hpp>

#include "cpu/engines.hpp"
#include "cpu/processor.hpp"
#include "cpu/residues.hpp"
#include "gpu/engines.hpp"
#include "gpu/runtime.hpp"

namespace lockstep::detail {
namespace {

template <class T>
std::span<const Engine<T>* const> engines_on(const Queue& queue) {
  if (queue.kind == Queue::Kind::host) return cpu::engines<T>();
  if (queue.kind == Queue::Kind::gpu) return gpu::engines<T>(queue.device);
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
    residue_engine_ = queue.kind == Queue::Kind::gpu ? gpu::make_residue_engine<T>(queue.device)
                                                     : cpu::make_residue_engine<T>();
    paths_.reserve(engines.size());
    for (const Engine<T>* engine : engines) {
      EngineTraits traits = engine->traits();
      traits.paths = paths_.emplace_back(profile.paths_of(traits, type_letter<T>));
      rated_.push_back({.engine = engine,
                        .traits = traits,
                        .is_permanent = true,
                        .residue_engine = residue_engine_.get()});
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

  std::unique_ptr<residues::Engine<T>> residue_engine_;
  std::vector<std::vector<Path>> paths_;
  std::vector<RatedEngine<T>> rated_;
};

}  // namespace

template <class T>
std::span<const RatedEngine<T>> tuned_engines(const Queue& queue) {
  // Never destroyed, as a program may still multiply while it exits.
  if (queue.kind == Queue::Kind::host) {
    static const Roster<T>& host = *new Roster<T>(queue);
    return host.engines();
  }
  if (queue.kind != Queue::Kind::gpu) return {};
  static std::mutex mutex;
  static auto& cards = *new std::map<int, Roster<T>>;
  const std::scoped_lock lock(mutex);
  return cards.try_emplace(queue.device, queue).first->second.engines();
}

template <class T>
const RatedEngine<T>& best_engine(const Queue& queue) {
  const auto engines = tuned_engines<T>(queue);
  if (engines.empty()) {
    throw Error("there is no engine for the " + processor_of(queue) + ": " + why_no_engine(queue));
  }
  const RatedEngine<T>& best = engines.front();
  if (best.traits.trial != nullptr &&
      !passes_trial<T>({*best.engine, queue},
                       {*cpu::engines<T>().front(), {.kind = Queue::Kind::host}})) {
    throw Error(std::string("the engine ") + best.traits.name + " has failed its self-check");
  }
  return best;
}

#define LOCKSTEP_INSTANTIATE(T)                             \
  template const RatedEngine<T>& best_engine(const Queue&); \
  template std::span<const RatedEngine<T>> tuned_engines(const Queue&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

const char* why_no_engine(const Queue& queue) {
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
