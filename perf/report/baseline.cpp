#include "report/baseline.hpp"

#include <map>
#include <string>
#include <tuple>

#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using Case = std::tuple<std::string, std::string, std::string, Index, std::string>;

std::map<Case, const Result*> cases_of(const Record& record) {
  std::map<Case, const Result*> cases;
  for (const Comparison& comparison : record.comparisons) {
    for (const Result& result : comparison.results) {
      cases[{comparison.workload, comparison.device, comparison.input, comparison.size,
             result.variant}] = &result;
    }
  }
  return cases;
}

std::string name_of(const Case& which) {
  const auto& [workload, device, input, size, variant] = which;
  return one_line(formatted("{} on {}, {}, size {}, {}", workload, device, input, size, variant));
}

std::string processors_of(const Record& record) {
  std::vector<std::string> names;
  names.reserve(record.machine.processors.size());
  for (const auto& processor : record.machine.processors) names.push_back(processor.info.name);
  return one_line(listed(names));
}

}  // namespace

bool holds_up(std::ostream& out, const Record& now, const Record& baseline, double tolerance) {
  std::map<Case, const Result*> earlier = cases_of(baseline);
  int compared = 0;
  int failed = 0;
  for (const auto& [which, result] : cases_of(now)) {
    const auto match = earlier.extract(which);
    compared += match ? 1 : 0;
    if (!result->verdict.ok) {
      ++failed;
      out << "WRONG   " << name_of(which) << '\n';
    }
    if (!match || !result->verdict.ok || !match.mapped()->verdict.ok) continue;
    const Seconds& is = result->seconds;
    const Seconds& was = match.mapped()->seconds;
    if (is.median <= was.median * (1 + tolerance / 100 + joint_noise(is, was))) continue;
    ++failed;
    out << "SLOWER  " << name_of(which) << ": " << with_prefix(is.median, "s") << ", was "
        << with_prefix(was.median, "s") << " (+"
        << with_decimals(100 * (is.median / was.median - 1), 0) << "%)\n";
  }
  if (compared == 0) {
    throw InputError(now.name + " and " + baseline.name +
                     " have no result of the same workload, variant, device, input and size");
  }
  // A GPU that has dropped out must not leave a CI green.
  bool has_all_devices = true;
  for (const char* device : {"cpu", "gpu"}) {
    if (!baseline.has(device) || now.has(device)) continue;
    has_all_devices = false;
    out << "MISSING every result on the " << device << '\n';
  }
  if (now.is_partial) out << "PARTIAL the run did not finish\n";
  out << one_line(now.name + " against " + baseline.name) << ": " << compared << " compared, "
      << failed << " slower or wrong";
  if (!earlier.empty()) out << ", " << earlier.size() << " of the baseline not run";
  out << '\n';
  if (processors_of(now) != processors_of(baseline)) {
    out << "The baseline is from " << processors_of(baseline) << ", not " << processors_of(now)
        << ".\n";
  }
  return failed == 0 && has_all_devices && !now.is_partial;
}

}  // namespace lockstep::perf
