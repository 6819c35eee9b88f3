#include "report/result.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace lockstep::perf {

double joint_noise(const Seconds& a, const Seconds& b) { return std::min(a.noise + b.noise, 0.5); }

bool is_tie(const Seconds& a, const Seconds& b) {
  constexpr double least_noise = 0.03;  // what differs between two runs of the same program
  const auto [fast, slow] = std::minmax(a.median, b.median);
  return slow <= fast * (1 + std::max(least_noise, joint_noise(a, b)));
}

const Result* Comparison::find(const std::string& variant) const {
  const auto found = std::ranges::find(results, variant, &Result::variant);
  return found != results.end() && found->verdict.ok ? &*found : nullptr;
}

std::vector<const Result*> Comparison::leaders() const {
  std::vector<const Result*> ranked;
  for (const Result& result : results) {
    if (result.competes()) ranked.push_back(&result);
  }
  if (ranked.empty()) return ranked;
  std::ranges::stable_sort(ranked, {}, [](const Result* each) { return each->seconds.median; });
  const Seconds best = ranked.front()->seconds;
  std::erase_if(ranked, [&](const Result* each) { return !is_tie(each->seconds, best); });
  return ranked;
}

const Result* Comparison::winner() const {
  const std::vector<const Result*> best = leaders();
  return best.empty() ? nullptr : best.front();
}

std::optional<double> Comparison::speedup(const Result& result) const {
  const Result* const other = find(baseline);
  if (other == nullptr) return std::nullopt;
  return other->seconds.median / result.seconds.median;
}

std::optional<int> percent_of_strays(const std::string& input) {
  if (!input.starts_with("strays-")) return std::nullopt;
  for (int percent = 0; percent <= 100; ++percent) {
    if (input == formatted("strays-{}%", percent)) return percent;
  }
  return std::nullopt;
}

}  // namespace lockstep::perf
