// The tuners of all labels.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <lockstep/flow/chosen_strategy.hpp>
#include <lockstep/flow/detail/tuner.hpp>

namespace lockstep {
namespace {

using detail::Tuner;

/// A program that makes up a label for every call must not grow without end.
constexpr std::size_t most_labels = 4096;

struct Label {
  std::map<std::pair<const void*, int>, Tuner> tuners;
  const Tuner* latest = nullptr;
};

struct Registry {
  std::mutex mutex;
  std::map<std::string, Label, std::less<>> labels;

  Tuner& tuner(const detail::TuningKey& key) {
    auto found = labels.find(key.label);
    if (found == labels.end()) {
      if (labels.size() == most_labels) labels.clear();
      found = labels.emplace(key.label, Label{}).first;
    }
    const auto size_class =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(key.elements)) / 2);
    Tuner& tuner =
        found->second.tuners.try_emplace({key.candidates.data(), size_class}, key.candidates)
            .first->second;
    found->second.latest = &tuner;
    return tuner;
  }
};

Registry& registry() {
  static Registry instance;
  return instance;
}

}  // namespace

detail::Method detail::best_so_far(const TuningKey& key) {
  const std::scoped_lock lock(registry().mutex);
  return registry().tuner(key).choice().value_or(key.candidates.front());
}

Tuner::Turn detail::next_turn(const TuningKey& key) {
  const std::scoped_lock lock(registry().mutex);
  return registry().tuner(key).next();
}

void detail::record_turn(const TuningKey& key, Method method, double seconds) {
  const std::scoped_lock lock(registry().mutex);
  registry().tuner(key).record(method, seconds / static_cast<double>(key.elements));
}

std::string_view chosen_strategy(std::string_view label) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().labels.find(label);
  if (found == registry().labels.end()) return {};
  const auto choice = found->second.latest->choice();
  return choice ? detail::name_of(*choice) : std::string_view();
}

}  // namespace lockstep
