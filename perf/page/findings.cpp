#include "page/findings.hpp"

#include <utility>

namespace lockstep::perf {

std::string the(const std::string& device) { return device == "gpu" ? "the GPU" : "the CPU"; }

const Comparison* Topic::largest(const std::string& device) const {
  return on(device).empty() ? nullptr : on(device).rbegin()->second;
}

std::string Topic::name() const { return is_headline ? workload : workload + " (" + input + ")"; }

std::vector<Topic> topics_of(const Record& record) {
  std::vector<Topic> topics;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Comparison& comparison : record.comparisons) {
    const auto [place, is_new] =
        places.try_emplace({comparison.workload, comparison.input}, topics.size());
    if (is_new) topics.push_back({comparison.workload, comparison.input});
    Topic& topic = topics[place->second];
    (comparison.device == "gpu" ? topic.gpu : topic.cpu)[comparison.size] = &comparison;
  }
  const auto has_both = [](const Topic& topic) { return !topic.cpu.empty() && !topic.gpu.empty(); };
  std::map<std::string, Topic*> headlines;
  for (Topic& topic : topics) {
    if (percent_of_strays(topic.input)) continue;
    Topic*& headline = headlines[topic.workload];
    if (headline == nullptr || has_both(topic) || !has_both(*headline)) headline = &topic;
  }
  for (const auto& [workload, topic] : headlines) topic->is_headline = true;
  return topics;
}

Gain::Gain(const Seconds& own, const Seconds& other)
    : ratio(other.median / own.median), is_tie(perf::is_tie(own, other)) {}

std::optional<Seconds> best_time(const Comparison* comparison, bool with_transfers) {
  const Result* const winner = comparison != nullptr ? comparison->winner() : nullptr;
  if (winner == nullptr || (with_transfers && comparison->transfer_seconds == 0)) {
    return std::nullopt;
  }
  Seconds seconds = winner->seconds;
  if (with_transfers) {
    seconds.median += comparison->transfer_seconds;
    seconds.noise *= winner->seconds.median / seconds.median;
  }
  return seconds;
}

std::optional<Gain> gpu_gain(const Comparison* cpu, const Comparison* gpu, bool with_transfers) {
  std::optional<Seconds> on_cpu = best_time(cpu);
  const std::optional<Seconds> on_gpu = best_time(gpu, with_transfers);
  if (!on_cpu || !on_gpu) return std::nullopt;
  if (cpu->size != gpu->size) {
    if (cpu->work < 1 || gpu->work < 1) return std::nullopt;
    on_cpu->median *= gpu->work / cpu->work;
  }
  return Gain(*on_gpu, *on_cpu);
}

GainsBySize gpu_gains(const Topic& topic, bool with_transfers) {
  GainsBySize gains;
  for (const auto& [size, on_cpu] : topic.cpu) {
    if (!topic.gpu.contains(size)) continue;
    if (const auto gain = gpu_gain(on_cpu, topic.gpu.at(size), with_transfers)) {
      gains.emplace(size, *gain);
    }
  }
  return gains;
}

GainsBySize strassen_gains(const Topic::BySize& comparisons) {
  GainsBySize gains;
  for (const auto& [size, comparison] : comparisons) {
    const Result* const strassen = comparison->find("strassen");
    const Result* const tiled = comparison->find("tiled");
    if (strassen != nullptr && tiled != nullptr) {
      gains.emplace(size, Gain(strassen->seconds, tiled->seconds));
    }
  }
  return gains;
}

std::optional<Index> crossover(const GainsBySize& gains) {
  std::optional<Index> from;
  for (const auto& [size, gain] : gains) {
    from = gain.wins() ? std::optional(from.value_or(size)) : std::nullopt;
  }
  return from;
}

}  // namespace lockstep::perf
