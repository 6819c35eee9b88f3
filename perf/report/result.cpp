#include "report/result.hpp"

namespace lockstep::perf {

const Result* Contest::winner() const {
  const Result* best = nullptr;
  for (const Result& result : results) {
    if (!result.verdict.ok) continue;
    if (best == nullptr || result.seconds.median < best->seconds.median) best = &result;
  }
  return best;
}

std::optional<double> Contest::speedup(const Result& result) const {
  for (const Result& other : results) {
    if (other.variant == baseline && other.verdict.ok) {
      return other.seconds.median / result.seconds.median;
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::perf
