#include "tuning/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep::perf {

inspect::Costs scaled_costs(inspect::Costs costs, double factor) {
  for (const inspect::NamedTerm& term : inspect::model_terms) costs.*term.member *= factor;
  return costs;
}

inspect::Costs fit_costs(std::span<const Timing> timings, const inspect::Costs& usual) {
  using inspect::model_terms;
  constexpr std::size_t count = model_terms.size();
  if (timings.empty()) return usual;

  // The normal equations of: sum of (weight * (prediction / seconds - 1))^2.
  std::array<std::array<double, count>, count> gram{};
  std::array<double, count> right{};
  double log_speed = 0;
  for (const auto& [demand, seconds, weight] : timings) {
    log_speed += std::log(seconds / inspect::seconds_for(demand, usual));
    for (std::size_t i = 0; i < count; ++i) {
      const double share = weight * weight * demand.*model_terms[i].member / seconds;
      right[i] += share;
      for (std::size_t j = 0; j < count; ++j) {
        gram[i][j] += share * demand.*model_terms[j].member / seconds;
      }
    }
  }

  // Each usual cost pulls like a tenth of an average timing.
  const double pull = 0.1 / static_cast<double>(timings.size());
  const double scale = std::exp(log_speed / static_cast<double>(timings.size()));
  std::array<double, count> costs{};
  for (std::size_t i = 0; i < count; ++i) {
    costs[i] = scale * usual.*model_terms[i].member;
    right[i] += pull * gram[i][i] * costs[i];
    gram[i][i] *= 1 + pull;
  }

  // Coordinate descent, which keeps to the bounds by itself. A sweep is only 64 operations.
  for (int sweep = 0; sweep < 20000; ++sweep) {
    for (std::size_t i = 0; i < count; ++i) {
      if (gram[i][i] == 0) continue;
      double residual = right[i];
      for (std::size_t j = 0; j < count; ++j) residual -= gram[i][j] * costs[j];
      costs[i] = std::max(costs[i] + residual / gram[i][i], 0.0);
    }
  }

  inspect::Costs result;
  for (std::size_t i = 0; i < count; ++i) result.*model_terms[i].member = costs[i];
  return result;
}

}  // namespace lockstep::perf
