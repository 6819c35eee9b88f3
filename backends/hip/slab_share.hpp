#pragma once

#include <lockstep/dense/detail/gpu/slab.hpp>

namespace lockstep::detail::gpu::hip {

/// One thread's share of a slab, on its way from global to shared memory. AMD's cards have no
/// asynchronous copy of that width, so it waits in registers while the last slab is multiplied.
template <class Layout, int Threads>
class SlabShare {
  using T = typename Layout::Scalar;
  static constexpr bool along_x = Layout::major == Major::x;
  static constexpr int line = along_x ? Layout::extent : Layout::depth;
  static constexpr int count = Layout::extent * Layout::depth / Threads;
  static_assert(Threads % line == 0 && count * Threads == Layout::extent * Layout::depth);

  // From one of the thread's entries to the next.
  static constexpr int x_step = along_x ? 0 : Threads / line;
  static constexpr int k_step = along_x ? Threads / line : 0;

 public:
  LOCKSTEP_INLINE explicit SlabShare(int thread)
      : x_(along_x ? thread % line : thread / line), k_(along_x ? thread / line : thread % line) {}

  /// Loads the slab that starts at (x0, k0). What lies past the panel, or past `k_end`, is zero.
  LOCKSTEP_INLINE void fetch(const Panel<T>& panel, Index x0, Index k0, Index k_end) {
    const Index first = (x0 + x_) * panel.x_stride + (k0 + k_) * panel.k_stride;
    const Index step = x_step * panel.x_stride + k_step * panel.k_stride;
    const auto xs = static_cast<int>(lesser(panel.extent - x0, Layout::extent));
    const auto ks = static_cast<int>(lesser(k_end - k0, Layout::depth));
    if (xs == Layout::extent && ks == Layout::depth) {
      LOCKSTEP_UNROLL
      for (int e = 0; e < count; ++e) entries_[e] = panel.data[first + e * step];
      return;
    }
    LOCKSTEP_UNROLL
    for (int e = 0; e < count; ++e) {
      entries_[e] = T(0);
      if (x_ + e * x_step < xs && k_ + e * k_step < ks) entries_[e] = panel.data[first + e * step];
    }
  }

  LOCKSTEP_INLINE void store(T* slab, bool conjugate) const {
    LOCKSTEP_UNROLL
    for (int e = 0; e < count; ++e) {
      slab[Layout::offset(x_ + e * x_step, k_ + e * k_step)] = conjugate_if(conjugate, entries_[e]);
    }
  }

 private:
  int x_;
  int k_;
  T entries_[count] = {};
};

}  // namespace lockstep::detail::gpu::hip
