#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <lockstep/flow/detail/site.hpp>
#include <lockstep/flow/profile_report.hpp>

namespace lockstep::detail {

/// Throws Error if there is no width, or if one is not positive.
void check_widths(std::span<const int> widths);

/// Of a plain loop, from the count of work that each position has returned.
Profile profile_of_counts(Site where, std::span<const float> counts, std::span<const int> widths);

/// While it lives, it follows this thread's elements through a kernel one by one, and works out
/// what they would do in step.
class Recorder {
 public:
  explicit Recorder(std::span<const int> widths);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  static Recorder& current();

  void begin_element(std::int64_t position);

  /// Each of these opens a scope for the sites inside it, which `leave` closes.
  void enter_arm(Site site, int arm, int arms);
  void enter_loop(Site site);
  void enter_iteration(int iteration);
  void leave();

  /// In the place of `leave`.
  void leave_loop(int iterations, bool converged);

  [[nodiscard]] Profile result() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  Recorder* outer_ = nullptr;
};

}  // namespace lockstep::detail
