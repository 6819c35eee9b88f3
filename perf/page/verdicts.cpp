#include "page/verdicts.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "page/findings.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using Sentences = std::vector<std::string>;
using Topics = std::vector<Topic>;

/// Named gains, sorted into wins, ties and losses, each with the clearest first.
class Tally {
 public:
  void add(const std::string& name, const Gain& gain) {
    auto& kind = gain.is_tie ? ties_ : gain.wins() ? wins_ : losses_;
    kind.emplace(gain.is_tie ? 1 : std::max(gain.ratio, 1 / gain.ratio), name);
  }

  [[nodiscard]] std::size_t size() const { return wins_.size() + ties_.size() + losses_.size(); }

  /// Such as "wins 2 of 3 cases: a (5.0×) and b (1.2×). It ties in c."
  [[nodiscard]] std::string told() const {
    std::string text =
        formatted("wins {} of {}", wins_.size(), counted(static_cast<int>(size()), "case"));
    if (wins_.size() > most_named) {
      text += ", typically by " + as_ratio(std::next(wins_.begin(), std::ssize(wins_) / 2)->first) +
              "×";
    }
    if (!wins_.empty()) text += ": " + names_in(wins_, "×");
    if (!ties_.empty()) text += ". It ties in " + names_in(ties_, "");
    if (!losses_.empty()) text += ". It loses " + names_in(losses_, "× slower");
    return text + ".";
  }

 private:
  using Ranked = std::multimap<double, std::string, std::greater<>>;
  static constexpr std::size_t most_named = 4;

  static std::string names_in(const Ranked& ranked, const std::string& unit) {
    std::vector<std::string> names;
    for (const auto& [ratio, name] : ranked) {
      names.push_back(name);
      if (!unit.empty()) names.back() += " (" + as_ratio(ratio) + unit + ")";
    }
    return listed(names, most_named);
  }

  Ranked wins_, ties_, losses_;
};

std::string on_checks(const Record& record) {
  std::size_t count = 0;
  std::vector<std::string> wrong;
  for (const Comparison& comparison : record.comparisons) {
    count += comparison.results.size();
    for (const Result& result : comparison.results) {
      if (!result.verdict.ok) {
        wrong.push_back(
            formatted("{} {} on {}", comparison.workload, result.variant, the(comparison.device)));
      }
    }
  }
  if (count == 0) return "There are no results.";
  if (wrong.empty()) return formatted("Every result passed its check ({} in all).", count);
  return "These results are WRONG, and count for nothing below: " + listed(wrong) + ".";
}

void on_devices(const Topics& topics, Sentences& out) {
  for (const bool with_transfers : {false, true}) {
    Tally tally;
    bool sizes_differ = false;
    for (const Topic& topic : topics) {
      const auto gain = gpu_gain(topic.largest("cpu"), topic.largest("gpu"), with_transfers);
      if (!gain || !topic.is_headline) continue;
      tally.add(topic.workload, *gain);
      sizes_differ |= topic.cpu.rbegin()->first != topic.gpu.rbegin()->first;
    }
    if (tally.size() == 0) {
      if (!with_transfers) {
        out.emplace_back("These results do not say whether a CPU or a GPU is faster.");
      }
      return;
    }
    out.emplace_back(with_transfers ? "If each run must send its inputs and fetch its outputs"
                                    : "With the data already on the card");
    if (sizes_differ && !with_transfers) {
      out.back() += ", and each device's rate taken at its own largest size";
    }
    out.back() += ", the GPU " + tally.told();
  }
}

void on_idle_threads(const MachineFacts& machine, const Topics& topics, Sentences& out) {
  for (const auto& processor : machine.processors) {
    const DeviceInfo& info = processor.info;
    const auto is_held_back = [&](const Topic& topic) {
      return gpu_gain(topic.largest("cpu"), topic.largest("gpu"), false) &&
             topic.largest("cpu")->winner()->engine.starts_with(info.kokkos_space);
    };
    if (info.is_gpu || info.kokkos_threads >= machine.cpu_threads) continue;
    if (std::ranges::none_of(topics, is_held_back)) continue;
    out.push_back(
        formatted("That flatters the GPU: Kokkos's kernels had only {} of the CPU's {} threads.",
                  info.kokkos_threads, machine.cpu_threads));
  }
}

std::string where_it_wins(const GainsBySize& gains) {
  const std::optional<Index> from = crossover(gains);
  if (!from) {
    return formatted("does not win at size {}, the largest that both ran", gains.rbegin()->first);
  }
  if (*from > gains.begin()->first) return formatted("wins from size {}", *from);
  return formatted("wins at every size from {}, the smallest that both ran", *from);
}

void on_sizes(const Topic& topic, Sentences& out) {
  if (const GainsBySize gains = gpu_gains(topic, false); gains.size() > 1) {
    const GainsBySize sent = gpu_gains(topic, true);
    out.push_back(formatted("In {}, the GPU {}.{}", topic.name(), where_it_wins(gains),
                            sent.empty() ? "" : " With transfers it " + where_it_wins(sent) + "."));
  }
  for (const std::string& device : device_kinds) {
    if (const GainsBySize gains = strassen_gains(topic.on(device)); gains.size() > 1) {
      out.push_back(
          formatted("In {} on {}, Strassen {}.", topic.name(), the(device), where_it_wins(gains)));
    }
  }
}

/// Each strategy against `branching`, on ordered data and on shuffled.
void on_strategies(const Topics& topics, const std::string& device, Sentences& out) {
  for (const bool is_shuffled : {false, true}) {
    Tally tally;
    for (const Topic& topic : topics) {
      const Comparison* const comparison = topic.largest(device);
      if (comparison == nullptr || is_shuffled != (topic.input == "shuffled")) continue;
      const Result* const branching = comparison->find("branching");
      const Result* best = nullptr;
      for (const char* variant : {"flattened", "skipping", "regrouped"}) {
        const Result* const own = comparison->find(variant);
        if (own != nullptr && (best == nullptr || own->seconds.median < best->seconds.median)) {
          best = own;
        }
      }
      if (branching == nullptr || best == nullptr || !(is_shuffled || topic.is_headline)) continue;
      tally.add(topic.workload + " " + best->variant, Gain(best->seconds, branching->seconds));
    }
    if (tally.size() == 0) continue;
    out.push_back(formatted("On {}{}, the best alternative to branching {}", the(device),
                            is_shuffled ? " with shuffled data" : "", tally.told()));
  }
}

void on_vendors(const Topics& topics, const std::string& device, Sentences& out) {
  Tally tally;
  for (const Topic& topic : topics) {
    const Comparison* const comparison = topic.largest(device);
    if (comparison == nullptr) continue;
    // With matrices on the host, `vendor` has a head start.
    const Result* const vendor =
        comparison->find(topic.workload.ends_with("-host") ? "vendor-host" : "vendor");
    const Result* const ours = comparison->find("auto");
    if (ours == nullptr || vendor == nullptr) continue;
    tally.add(topic.input == "random" ? topic.workload : topic.workload + " " + topic.input,
              Gain(ours->seconds, vendor->seconds));
  }
  if (tally.size() > 0) {
    out.push_back("Against the vendor's library on " + the(device) + ", Lockstep's own choice " +
                  tally.told());
  }
}

std::string best_forms(const Comparison* comparison) {
  if (comparison == nullptr) return "not run";
  std::vector<std::string> names;
  for (const Result* each : comparison->leaders()) names.push_back(each->variant);
  return names.empty() ? "none" : (names.size() > 1 ? "tie: " : "") + listed(names, 4);
}

std::string best_device(const std::optional<Gain>& gain) {
  if (!gain) return "not known";
  if (gain->is_tie) return "tie";
  return gain->wins() ? "GPU, " + as_ratio(gain->ratio) + "×"
                      : "CPU, " + as_ratio(1 / gain->ratio) + "×";
}

}  // namespace

std::vector<std::string> verdicts_on(const Record& record) {
  const Topics topics = topics_of(record);
  Sentences out{on_checks(record)};
  if (record.is_partial) {
    out.insert(out.begin(), "These results are partial: the run did not finish.");
  }
  on_devices(topics, out);
  on_idle_threads(record.machine, topics, out);
  for (const std::string& device : device_kinds) on_strategies(topics, device, out);
  for (const std::string& device : device_kinds) on_vendors(topics, device, out);
  for (const Topic& topic : topics) on_sizes(topic, out);
  return out;
}

std::vector<std::vector<std::string>> advice_on(const Record& record) {
  const bool has_both = record.has("cpu") && record.has("gpu");
  const std::array is_shown{true, has_both, has_both, record.has("cpu"), record.has("gpu")};
  std::vector<std::vector<std::string>> rows;
  const auto add = [&](const std::array<std::string, 5>& cells) {
    std::vector<std::string>& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (is_shown[i]) row.push_back(cells[i]);
    }
  };
  add({"Workload", "Faster device", "With transfers", "Best on the CPU", "Best on the GPU"});
  for (const Topic& topic : topics_of(record)) {
    if (!topic.is_headline) continue;
    const Comparison* const cpu = topic.largest("cpu");
    const Comparison* const gpu = topic.largest("gpu");
    add({topic.workload + ", " + topic.input, best_device(gpu_gain(cpu, gpu, false)),
         best_device(gpu_gain(cpu, gpu, true)), best_forms(cpu), best_forms(gpu)});
  }
  return rows;
}

}  // namespace lockstep::perf
