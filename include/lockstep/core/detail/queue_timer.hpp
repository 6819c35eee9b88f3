#pragma once

#include <chrono>
#include <optional>
#include <type_traits>

#include <lockstep/core/detail/kokkos.hpp>

namespace lockstep::detail {

/// Times the work that is queued between start and stop. On CUDA and HIP it never waits, and has
/// the time once that work has ended.
template <class Space>
class QueueTimer {
 public:
  void start(const Space& space) {
    wait_for(space);
    start_ = Clock::now();
  }
  void stop(const Space& space) {
    wait_for(space);
    time_ = Clock::now() - start_;
  }
  [[nodiscard]] std::optional<double> seconds() const { return time_.count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_;
  std::chrono::duration<double> time_{};
};

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#if defined(KOKKOS_ENABLE_CUDA)
#define LOCKSTEP_GPU(name) cuda##name
using GpuSpace = Kokkos::Cuda;
#else
#define LOCKSTEP_GPU(name) hip##name
using GpuSpace = Kokkos::HIP;
#endif

template <>
class QueueTimer<GpuSpace> {
 public:
  QueueTimer() = default;
  QueueTimer(const QueueTimer&) = delete;
  QueueTimer& operator=(const QueueTimer&) = delete;
  ~QueueTimer() {
    for (const Event event : {start_, stop_}) {
      if (event != nullptr) static_cast<void>(LOCKSTEP_GPU(EventDestroy)(event));
    }
  }

  /// All calls must be for one device.
  void start(const GpuSpace& space) { record(start_, space); }
  void stop(const GpuSpace& space) { record(stop_, space); }

  [[nodiscard]] std::optional<double> seconds() const {
    const RelaxedCapture relaxed;  // another stream may be in a capture
    const auto status = LOCKSTEP_GPU(EventQuery)(stop_);
    if (status == LOCKSTEP_GPU(ErrorNotReady)) return std::nullopt;
    float milliseconds = 0;
    check(LOCKSTEP_GPU(EventElapsedTime)(&milliseconds, start_, stop_));
    return 1e-3 * milliseconds;
  }

 private:
  using Event = LOCKSTEP_GPU(Event_t);

  static void record(Event& event, const GpuSpace& space) {
    const Queue queue = queue_of(space);
    check(LOCKSTEP_GPU(SetDevice)(queue.device));  // as Kokkos does for the launch
    if (event == nullptr) check(LOCKSTEP_GPU(EventCreate)(&event));
    check(LOCKSTEP_GPU(EventRecord)(event, static_cast<LOCKSTEP_GPU(Stream_t)>(queue.stream)));
  }

  static void check(LOCKSTEP_GPU(Error_t) status) {
    if (status == LOCKSTEP_GPU(Success)) return;
    throw Error(std::string("cannot time a kernel: ") + LOCKSTEP_GPU(GetErrorString)(status));
  }

  Event start_ = nullptr;
  Event stop_ = nullptr;
};
#undef LOCKSTEP_GPU
#endif

}  // namespace lockstep::detail
