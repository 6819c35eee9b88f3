#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

/// The tiles of a lower trapezoid as tasks for a CPU's threads, column by column. A task may wait
/// for earlier ones.
class TileProgress {
 public:
  TileProgress(Index down, Index across) : rows_(down), across_(across) {}

  [[nodiscard]] Index count() const {
    return across_ * std::ssize(rows_) - across_ * (across_ - 1) / 2;
  }
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }

  /// Calls work(row, column). If that throws or returns false, all tasks stop.
  template <class Work>
  void run(Index task, const Work& work) {
    Index j = 0;
    for (; task >= std::ssize(rows_) - j; ++j) task -= std::ssize(rows_) - j;
    try {
      if (!has_stopped_ && work(j + task, j)) {
        return rows_[j + task].done.store(j + 1, std::memory_order_release);
      }
    } catch (...) {
      has_stopped_ = true;
      throw;
    }
    has_stopped_ = true;
  }

  /// Waits for the first tiles of a row. Returns false if they will never be done.
  [[nodiscard]] bool await(Index row, Index tiles) const {
    constexpr Index spins = 1 << 14;  // about as long as a tile takes
    for (Index turn = 0; rows_[row].done.load(std::memory_order_acquire) < tiles; ++turn) {
      if (has_stopped_) return false;
      if (turn > spins) std::this_thread::yield();
    }
    return true;
  }

 private:
  struct alignas(64) Row {
    std::atomic<Index> done = 0;
  };

  std::vector<Row> rows_;
  Index across_;
  std::atomic<bool> has_stopped_ = false;
};

}  // namespace lockstep::detail
