#pragma once

#include <atomic>
#include <vector>

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

/// The positions from `first` up to `last`.
struct Span {
  Index first = 0;
  Index last = 0;

  [[nodiscard]] LOCKSTEP_INLINE bool is_empty() const { return first >= last; }
};

/// Hands positions to a CPU's threads in short spans. A thread first goes through its own share,
/// which is in its cache from the last call, and then helps with the others.
class WorkShares {
 public:
  /// With one share, the spans go out in order. The first, which hold the dearest, are the
  /// shortest.
  WorkShares(Index size, int threads, int shares);

  /// One thread's way through the shares.
  class Worker {
   public:
    Worker(WorkShares& all, Index thread) : all_(all), home_(thread) {}

    /// Empty once all positions are taken.
    Span next();

   private:
    WorkShares& all_;
    Index home_;
    Index emptied_ = 0;
  };

 private:
  struct alignas(128) Share {
    std::atomic<Index> next;
    Index last;
  };

  std::vector<Share> shares_;
  Index threads_;
  Index length_;
};

}  // namespace lockstep::detail
