#pragma once

// Ctrl-C, SIGTERM and their likes still end the tool, but only after it has saved what it can.

#include <functional>
#include <mutex>

namespace lockstep::perf {

/// Once, at the start. A signal that the caller has ignored stays ignored.
void handle_ending_signals();

/// If one has come, waits for it to end the process.
void yield_to_signal();

/// While it lives, such a signal first calls `save`, on another thread. There is one at a time.
class OnSignal {
 public:
  explicit OnSignal(std::function<void()> save);
  OnSignal(const OnSignal&) = delete;
  OnSignal& operator=(const OnSignal&) = delete;
  ~OnSignal();

  /// Hold this to change what `save` reads.
  [[nodiscard]] static std::unique_lock<std::mutex> postpone();

 private:
  std::function<void()> save_;
};

}  // namespace lockstep::perf
