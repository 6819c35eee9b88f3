#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/core/error.hpp>

namespace lockstep {

enum class OdeStatus : std::uint8_t {
  success,
  not_finite,      ///< the state or its rates, however short the step
  too_many_steps,  ///< see OdeOptions::most_steps
  step_underflow,  ///< the tolerance needs a step that the time cannot resolve
};

/// How a cell fared in its last call, and what the next call starts from. It begins as zeros.
struct OdeRecord {
  double time = 0;  ///< of the cell's state: t1, unless it failed
  double step = 0;  ///< the size to try next, or 0 to have one chosen
  int steps = 0;    ///< that were accepted
  int rejections = 0;
  int evaluations = 0;  ///< of the right-hand side, apart from those for Jacobians
  int jacobians = 0;
  OdeStatus status = OdeStatus::success;

  // The integrator's own.
  std::uint8_t stiff_calls = 0;  ///< until the explicit method is tried again
  std::uint8_t cost_class = 0;
  bool is_handed_over = false;  ///< within a call; `time` then counts from t0
};

/// Some cells did not reach t1. They hold their last good states, and all others are done.
class IntegrationFailed : public Error {
 public:
  static constexpr std::int64_t most_listed = 1024;

  IntegrationFailed(const std::string& message, std::int64_t count, std::vector<std::int64_t> cells)
      : Error(message), count_(count), cells_(std::move(cells)) {}

  [[nodiscard]] std::int64_t count() const { return count_; }

  /// Up to `most_listed` of them, in ascending order.
  [[nodiscard]] const std::vector<std::int64_t>& cells() const { return cells_; }

 private:
  std::int64_t count_;
  std::vector<std::int64_t> cells_;
};

}  // namespace lockstep
