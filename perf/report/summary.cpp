#include "report/summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace lockstep::perf {
namespace {

struct Ratio {
  double value;
  const Comparison* comparison;
};

void print_ratios(std::ostream& out, const std::string& subject, const std::string& rival,
                  const std::vector<Ratio>& ratios) {
  double logs = 0;
  for (const Ratio& ratio : ratios) logs += std::log(ratio.value);
  const Ratio least = std::ranges::min(ratios, {}, &Ratio::value);
  out << formatted("{}: auto vs {} {:.2f} (geometric mean of {}); least {:.2f}, for {} {}\n",
                   subject, rival, std::exp(logs / static_cast<double>(ratios.size())),
                   ratios.size(), least.value, least.comparison->workload, least.comparison->input);
}

}  // namespace

void print_summary(std::ostream& out, std::span<const Comparison> comparisons) {
  using ByWorkload = std::map<std::string, std::vector<Ratio>>;
  std::map<std::pair<std::string, std::string>, ByWorkload> by_device_and_rival;
  for (const Comparison& comparison : comparisons) {
    const auto ours = std::ranges::find(comparison.results, "auto", &Result::variant);
    if (ours == comparison.results.end() || !ours->verdict.ok) continue;
    for (const Result& rival : comparison.results) {
      if (&rival == &*ours || !rival.verdict.ok) continue;
      by_device_and_rival[{comparison.device, rival.variant}][comparison.workload].push_back(
          {rival.seconds.median / ours->seconds.median, &comparison});
    }
  }

  for (const auto& [key, workloads] : by_device_and_rival) {
    const std::string where = " on " + key.first;
    out << '\n';
    std::vector<Ratio> all;
    for (const auto& [workload, ratios] : workloads) {
      print_ratios(out, workload + where, key.second, ratios);
      all.insert(all.end(), ratios.begin(), ratios.end());
    }
    if (workloads.size() > 1) print_ratios(out, "all" + where, key.second, all);
  }
}

}  // namespace lockstep::perf
