#include <lockstep/flow/detail/uneven/work_shares.hpp>

#include <algorithm>

namespace lockstep::detail {

WorkShares::WorkShares(Index size, int threads, int shares)
    : shares_(shares),
      threads_(threads),
      length_(std::clamp<Index>(size / threads / 256, 1, 1024)) {
  const auto start = [&](Index share) {
    return size / shares * share + lesser(share, size % shares);
  };
  for (int share = 0; share < shares; ++share) {
    shares_[share].next.store(start(share), std::memory_order_relaxed);
    shares_[share].last = start(share + 1);
  }
}

Span WorkShares::Worker::next() {
  const Index count = std::ssize(all_.shares_);
  for (; emptied_ < count; ++emptied_) {
    Share& share = all_.shares_[(home_ + emptied_) % count];
    // A look costs the other threads less than a claim.
    const Index seen = share.next.load(std::memory_order_relaxed);
    if (seen >= share.last) continue;
    const Index length =
        count > 1 ? all_.length_ : lesser(all_.length_, 1 + seen / (4 * all_.threads_));
    const Index first = share.next.fetch_add(length, std::memory_order_relaxed);
    if (first < share.last) return {first, lesser(first + length, share.last)};
  }
  return {};
}

}  // namespace lockstep::detail
