#pragma once

#include <optional>

#include <lockstep/core/detail/queue_timer.hpp>
#include <lockstep/flow/detail/tuner.hpp>

namespace lockstep::detail {

/// Whether regrouping a loop beats running it as it lies. The time of one call is collected by a
/// later one, so nothing waits for a GPU.
template <class Space>
class RegroupTuner {
 public:
  [[nodiscard]] bool pays() const { return tuner_.choice().value_or(regrouped) == regrouped; }

  /// Whether a call may soon be regrouped.
  [[nodiscard]] bool may_pay() const { return pays() || tuner_.is_searching(); }

  /// Calls run(regroups). A graph cannot be timed, so it keeps the choice of earlier calls.
  template <class Run>
  void take_turn(const Space& space, const Queue& queue, Index size, const Run& run) {
    if (queue.is_capturing || !collect_time()) return run(pays());
    const Tuner::Turn turn = tuner_.next();
    if (!turn.timed) return run(turn.method == regrouped);
    timer_.start(space);
    run(turn.method == regrouped);
    timer_.stop(space);
    timed_ = Timed{turn.method, size};
  }

 private:
  static constexpr Method regrouped = Method::regrouped;
  static constexpr Method candidates[] = {regrouped, Method::branching};

  struct Timed {
    Method method;
    Index size;
  };

  /// False while a timed call is still running.
  bool collect_time() {
    if (!timed_) return true;
    const std::optional<double> seconds = timer_.seconds();
    if (!seconds) return false;
    tuner_.record(timed_->method, *seconds / static_cast<double>(timed_->size));
    timed_.reset();
    return true;
  }

  Tuner tuner_{candidates};
  QueueTimer<Space> timer_;
  std::optional<Timed> timed_;
};

}  // namespace lockstep::detail
