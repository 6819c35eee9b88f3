#pragma once

// How the portable kernel stages an operand: from memory to registers, and on to team scratch.
// A and B are treated alike: an operand is indexed by (x, k), x being a row of A or a column of B.

#include <lockstep/dense/detail/contract/operands.hpp>

namespace lockstep::detail {

/// Entries that one 16-byte load brings in.
template <class T>
inline constexpr int run_length = sizeof(T) == 4 || sizeof(T) == 8 ? 16 / sizeof(T) : 1;

template <class T>
struct alignas(run_length<T> > 1 ? 16 : alignof(T)) Run {
  T entries[run_length<T>];
};

/// Extent x Depth entries of an operand, in team scratch.
template <class T, int Extent, int Depth>
struct ScratchSlab {
  Run<T> runs[Depth][Extent / run_length<T> + 1];  // padded, for threads that write along k
};

/// One thread's share of a slab on its way. Threads walk the way that memory runs.
template <class T, int Extent, int Depth, int Threads>
class SlabShare {
  static_assert(Threads == 1 || (Threads % Extent == 0 && Threads % Depth == 0));

 public:
  /// Reads the xs x ks entries from (x0, k0) on. The rest of the slab becomes zero.
  LOCKSTEP_INLINE void fetch(const Sum<T>& operand, Index x0, Index k0, int xs, int ks,
                             int thread) {
    const Strides strides = operand.strides;
    const T* corner = operand.terms[0].data + strides.offset(x0, k0);
    if (xs == Extent && ks == Depth) {
      walk(strides, thread, [&](int e, int, int, Index offset) { entries_[e] = corner[offset]; });
    } else {
      walk(strides, thread, [&](int e, int x, int k, Index offset) {
        entries_[e] = x < xs && k < ks ? corner[offset] : T(0);
      });
    }
  }

  LOCKSTEP_INLINE void put(ScratchSlab<T, Extent, Depth>& slab, const Sum<T>& operand,
                           int thread) const {
    walk(operand.strides, thread, [&](int e, unsigned x, int k, Index) {
      slab.runs[k][x / run_length<T>].entries[x % run_length<T>] =
          conjugate_if(operand.conjugated, entries_[e]);
    });
  }

 private:
  /// Calls visit(number in the share, x, k, offset in memory) for each of this thread's entries.
  template <class Visit>
  LOCKSTEP_INLINE static void walk(Strides strides, int thread, const Visit& visit) {
    if (strides.row <= strides.col) {
      walk_lines<Extent, Depth>(strides, thread, visit);
    } else {
      walk_lines<Depth, Extent>(strides.transposed(), thread,
                                [&](int e, int k, int x, Index offset) { visit(e, x, k, offset); });
    }
  }

  template <int Length, int Lines, class Visit>
  LOCKSTEP_INLINE static void walk_lines(Strides strides, unsigned thread, const Visit& visit) {
    if constexpr (Threads == 1) {
      for (int line = 0; line < Lines; ++line) {
        for (int at = 0; at < Length; ++at) {
          visit(line * Length + at, at, line, strides.offset(at, line));
        }
      }
    } else {
      constexpr int lines_per_pass = Threads / Length;
      const int at = thread % Length;
      const int first_line = thread / Length;
      Index offset = strides.offset(at, first_line);
      LOCKSTEP_UNROLL
      for (int e = 0; e < Lines / lines_per_pass; ++e, offset += lines_per_pass * strides.col) {
        visit(e, at, first_line + e * lines_per_pass, offset);
      }
    }
  }

  T entries_[Extent * Depth / Threads];
};

}  // namespace lockstep::detail
