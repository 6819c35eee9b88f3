#include "workloads/vendors.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::perf {

Trial with_rivals(Trial trial) {
  if (trial.peer && std::ranges::count(trial.variants, "vendor") > 0) {
    for (const Peer& rival : trial.peer->rivals) trial.variants.push_back(rival.name);
  }
  return trial;
}

const Peer* library_for(const Trial& trial, const std::string& variant) {
  if (!trial.peer) return nullptr;
  if (variant == "vendor") return &*trial.peer;
  const auto rival = std::ranges::find(trial.peer->rivals, variant, &Peer::name);
  return rival != trial.peer->rivals.end() ? &*rival : nullptr;
}

void keep_best_vendor(std::vector<Result>& results, std::size_t variants) {
  const auto vendor = std::ranges::find(results, "vendor", &Result::variant);
  const auto rank = [](const Result& r) { return std::pair(r.verdict.ok, r.seconds.median); };
  for (std::size_t r = variants; r < results.size(); ++r) {
    results[r].variant = "vendor";
    if (rank(results[r]) < rank(*vendor)) *vendor = results[r];
  }
  results.resize(variants);
}

}  // namespace lockstep::perf
