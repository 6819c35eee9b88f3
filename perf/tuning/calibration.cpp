#include "tuning/calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/residues.hpp"
#include "support/timing.hpp"
#include "tuning/candidates.hpp"
#include "tuning/fit.hpp"
#include "workloads/gemm.hpp"

namespace lockstep::perf {
namespace {

/// Of each operand: beyond the caches.
Index operand_bytes(const Device& device) { return Index{device.info().is_gpu ? 256 : 64} << 20; }

/// Extents are even in their logarithms. Most are round, as in real codes.
DeviceProduct random_product(std::mt19937& random, DeviceProduct p, Index entries, bool bulky) {
  std::uniform_real_distribution<double> exponent(bulky ? 8 : 0, bulky ? 13 : 20);
  const auto extent = [&] {
    const auto any = static_cast<Index>(std::exp2(exponent(random)));
    const Index unit = any > 256 ? 64 : 8;
    return random() % 4 == 0 || any < unit ? any : any / unit * unit;
  };
  do {
    p.m = extent();
    p.n = extent();
    p.k = extent();
  } while (std::max({p.m * p.k, p.k * p.n, p.m * p.n}) > entries);
  p.op_a = random() % 3 == 0 ? 'T' : 'N';
  p.op_b = random() % 3 == 0 ? 'T' : 'N';
  p.beta = random() % 3 == 0 ? 1 : 0;
  return p;
}

class TimingLog {
 public:
  TimingLog(const Device& device, char type) : device_(device), type_(type) {}

  /// Times one engine's routes for one piece of work. Those that could win count the most.
  void time(std::span<const Candidate> rivals, double importance, double longest) {
    constexpr double hopeless = 3;  // times the least prediction
    // By the built-in costs, so that a bad profile cannot keep a path from being measured.
    const auto guess = [](const Candidate& each) {
      return inspect::seconds_for(each.demand, each.built_in_costs);
    };
    double least = longest;
    for (const Candidate& each : rivals) least = std::min(least, guess(each));
    std::vector<std::pair<const Candidate*, double>> times;
    for (const Candidate& each : rivals) {
      page_of(each).usual = each.built_in_costs;
      if (guess(each) > hopeless * least) continue;
      const double seconds = times.emplace_back(&each, measured_seconds(device_, each)).second;
      slowdowns_[each.engine].push_back(seconds / guess(each));
    }
    for (const auto& [each, seconds] : times) {
      const double best = std::ranges::min(times, {}, [](auto t) { return t.second; }).second;
      page_of(*each).timings.push_back({each->demand, seconds, importance * best / seconds});
    }
  }

  [[nodiscard]] Calibration fit() const {
    constexpr std::size_t fewest_timings = 2 * inspect::model_terms.size();
    Calibration result;
    std::vector<double> errors;
    for (const auto& [key, page] : pages_) {
      const auto engine = slowdowns_.find(std::get<0>(key));
      if (engine == slowdowns_.end() || engine->second.size() < fewest_timings) continue;
      // A path that was seldom timed must still be on the same scale as its rivals.
      const inspect::Costs costs = page.timings.size() >= fewest_timings
                                       ? fit_costs(page.timings, page.usual)
                                       : scaled_costs(page.usual, summarise(engine->second).median);
      result.costs[key] = costs;
      for (const Timing& timing : page.timings) {
        errors.push_back(std::abs(inspect::seconds_for(timing.demand, costs) / timing.seconds - 1));
      }
    }
    result.timings = static_cast<int>(errors.size());
    if (!errors.empty()) result.typical_error = summarise(errors).median;
    return result;
  }

 private:
  struct Page {
    inspect::Costs usual;
    std::vector<Timing> timings;
  };

  Page& page_of(const Candidate& each) { return pages_[{each.engine, type_, each.path}]; }

  const Device& device_;
  char type_;
  std::map<inspect::MachineProfile::Key, Page> pages_;
  std::map<std::string, std::vector<double>> slowdowns_;  ///< by engine: time / built-in prediction
};

/// Their terms are too alike to tell apart, so the built-in costs are scaled together.
void calibrate_residues(const Device& device, DeviceProduct product, Index entries,
                        Calibration& result) {
  product.m = product.n = product.k = static_cast<Index>(std::sqrt(entries));
  Workspace workspace;
  const auto candidate = inspect::residue_candidate(device.processor(), product, workspace);
  if (!candidate) return;
  const inspect::Costs& usual = candidate->built_in_costs;
  const double slowdown = measured_seconds(device, *candidate) / candidate->seconds;
  result.costs[{candidate->engine, product.type.letter(), candidate->path}] =
      scaled_costs(usual, slowdown);
}

}  // namespace

double calibration_bytes(const Device& device) {
  return 3.5 * static_cast<double>(operand_bytes(device));
}

Calibration calibrate(const Device& device, ScalarType type, double seconds) {
  const Index entries = operand_bytes(device) / type.bytes();
  HostMatrix a = random_matrix(type, entries, 1, 1);
  HostMatrix b = a;
  HostMatrix c = a;
  const auto memory = std::array{device.copy_of(a), device.copy_of(b), device.copy_of(c)};
  const DeviceProduct blank{type, 0, 0, 0, memory[0].get(), memory[1].get(), memory[2].get()};
  TimingLog timings(device, type.letter());

  Workspace workspace;
  std::mt19937 random(1);
  const double longest = seconds / 1000;  // a product takes several routes, several times each
  double spent = 0;
  for (int turn = 0; spent < seconds; ++turn) {
    // Bulky products get more turns and weight, as a small error there costs much time.
    const bool bulky = turn % 3 == 0;
    const DeviceProduct product = random_product(random, blank, entries, bulky);
    spent += seconds_of([&] {
      const std::vector<Candidate> all =
          turn % 20 == 1 ? inspect::sum_candidates(device.processor(), product)
                         : inspect::standard_candidates(device.processor(), product, workspace);
      for (auto first = all.begin(); first != all.end();) {
        const auto last = std::find_if(first, all.end(), [&](const Candidate& each) {
          return std::string_view(each.engine) != first->engine;
        });
        timings.time({first, last}, bulky ? 2 : 1, longest);
        first = last;
      }
    });
  }
  Calibration result = timings.fit();
  // A CPU never chooses residues. Their costs mean something only beside the native engine's.
  if (device.info().is_gpu && !result.costs.empty()) {
    calibrate_residues(device, blank, entries, result);
  }
  return result;
}

}  // namespace lockstep::perf
