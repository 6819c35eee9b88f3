#include "dense/factor/look_ahead.hpp"

#include <algorithm>

namespace lockstep::detail {

std::vector<Columns> strips_of(Columns all, Index panel, int threads) {
  if (threads == 1) return {all};
  const Index urgent = 3 * panel;  // the panel's task, in columns that take as long
  const Index share = (all.count() + urgent) / threads;

  // A thread's strip changes seldom, and stays in its cache. Where the panel's thread has time to
  // spare, narrow strips follow, so that all finish together.
  const Index first_width = share <= urgent ? ceil_div(all.count(), threads - 1) : share * 3 / 4;
  std::vector<Columns> strips;
  for (Index end = all.end; end > all.begin; end = strips.back().begin) {
    const Index width = std::ssize(strips) + 1 < threads ? first_width : share / 4;
    strips.push_back({std::max(end - round_up(width, 8), all.begin), end});
  }
  return strips;
}

}  // namespace lockstep::detail
