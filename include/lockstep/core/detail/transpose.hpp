#pragma once

// From an array of structs to a vector for each member, and back, in fewer instructions than it
// takes to move the numbers one by one.

#include <algorithm>
#include <bit>

#include <lockstep/core/detail/halves.hpp>
#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail {

/// Moves `Run` adjacent members of `Width` structs, which start `distance` numbers apart.
/// Vector j first takes that run of the structs j, j + Run and so on. The vectors then make up
/// square blocks side by side, which are transposed all at once.
template <class T, int Width, int Run>
class Transpose {
  using Values = typename Register<T, Width>::Values;

 public:
  LOCKSTEP_INLINE static void load(const T* first, Index distance, Values* members) {
    LOCKSTEP_UNROLL
    for (int j = 0; j < Run; ++j) members[j] = load_runs<Width>(first + j * distance, distance);
    swap_blocks<1>(members);
  }

  LOCKSTEP_INLINE static void store(T* first, Index distance, const Values* members) {
    Values rows[Run];
    LOCKSTEP_UNROLL
    for (int j = 0; j < Run; ++j) rows[j] = members[j];
    swap_blocks<1>(rows);
    LOCKSTEP_UNROLL
    for (int j = 0; j < Run; ++j) store_runs<Width>(first + j * distance, distance, rows[j]);
  }

 private:
  template <int Lanes>
  using Vector = typename Register<T, Lanes>::Values;

  template <int Lanes>
  LOCKSTEP_INLINE static Vector<Lanes> load_runs(const T* from, Index distance) {
    if constexpr (Lanes == Run) {
      return Register<T, Run>::load(from);
    } else {
      constexpr int half = Lanes / 2;
      return shuffle<Lanes, Slice<0>>(load_runs<half>(from, distance),
                                      load_runs<half>(from + half * distance, distance));
    }
  }

  template <int Lanes>
  LOCKSTEP_INLINE static void store_runs(T* to, Index distance, Vector<Lanes> values) {
    if constexpr (Lanes == Run) {
      Register<T, Run>::store(to, values);
    } else {
      constexpr int half = Lanes / 2;
      store_runs<half>(to, distance, shuffle<half, Slice<0>>(values, values));
      store_runs<half>(to + half * distance, distance, shuffle<half, Slice<half>>(values, values));
    }
  }

  /// Exchanges the corners of every square of twice this side.
  template <int Side>
  LOCKSTEP_INLINE static void swap_blocks(Values* rows) {
    if constexpr (Side < Run) {
      LOCKSTEP_UNROLL
      for (int j = 0; j < Run; ++j) {
        if ((j & Side) != 0) continue;
        const Values upper = rows[j];
        rows[j] = shuffle<Width, Interleave<Side, 0>>(upper, rows[j + Side]);
        rows[j + Side] = shuffle<Width, Interleave<Side, Side>>(upper, rows[j + Side]);
      }
      swap_blocks<2 * Side>(rows);
    }
  }

  template <int First>
  struct Slice {
    LOCKSTEP_INLINE static constexpr int source(int lane) { return First + lane; }
  };
  template <int Side, int First>
  struct Interleave {
    LOCKSTEP_INLINE static constexpr int source(int lane) {
      return First + ((lane & Side) == 0 ? lane : Width + lane - Side);
    }
  };

  /// The lanes of `b` are numbered after those of `a`. nvcc cannot expand a pack in the builtin.
  template <int Lanes, class Order, class From>
  LOCKSTEP_INLINE static Vector<Lanes> shuffle(From a, From b) {
#define LOCKSTEP_TWO(n) Order::source(n), Order::source((n) + 1)
#define LOCKSTEP_FOUR(n) LOCKSTEP_TWO(n), LOCKSTEP_TWO((n) + 2)
#define LOCKSTEP_EIGHT(n) LOCKSTEP_FOUR(n), LOCKSTEP_FOUR((n) + 4)
    if constexpr (Lanes == 2) return __builtin_shufflevector(a, b, LOCKSTEP_TWO(0));
    if constexpr (Lanes == 4) return __builtin_shufflevector(a, b, LOCKSTEP_FOUR(0));
    if constexpr (Lanes == 8) return __builtin_shufflevector(a, b, LOCKSTEP_EIGHT(0));
    if constexpr (Lanes == 16) {
      return __builtin_shufflevector(a, b, LOCKSTEP_EIGHT(0), LOCKSTEP_EIGHT(8));
    }
#undef LOCKSTEP_EIGHT
#undef LOCKSTEP_FOUR
#undef LOCKSTEP_TWO
  }
};

/// The longest run that leaves the last step of a transposition to the loads.
template <int Width, int Members>
inline constexpr int run_of =
    std::min<int>(std::bit_floor(unsigned{Members}), std::max(Width / 2, 2));

/// members[m] gets member m of each struct. The last run may overlap the one before.
template <class T, int Width, class Values, int Members>
LOCKSTEP_INLINE void load_members(const T* first, Values (&members)[Members]) {
  if constexpr (is_halves<Values>) {
    typename Values::Half low[Members];
    typename Values::Half high[Members];
    load_members<T, Width / 2>(first, low);
    load_members<T, Width / 2>(first + Width / 2 * Members, high);
    LOCKSTEP_UNROLL
    for (int m = 0; m < Members; ++m) members[m] = {low[m], high[m]};
  } else {
    constexpr int run = run_of<Width, Members>;
    LOCKSTEP_UNROLL
    for (int next = 0; next < Members; next += run) {
      const int m = next + run <= Members ? next : Members - run;
      Transpose<T, Width, run>::load(first + m, Members, members + m);
    }
  }
}

template <class T, int Width, class Values, int Members>
LOCKSTEP_INLINE void store_members(T* first, const Values (&members)[Members]) {
  if constexpr (is_halves<Values>) {
    typename Values::Half low[Members];
    typename Values::Half high[Members];
    LOCKSTEP_UNROLL
    for (int m = 0; m < Members; ++m) {
      low[m] = members[m].low;
      high[m] = members[m].high;
    }
    store_members<T, Width / 2>(first, low);
    store_members<T, Width / 2>(first + Width / 2 * Members, high);
  } else {
    constexpr int run = run_of<Width, Members>;
    LOCKSTEP_UNROLL
    for (int next = 0; next < Members; next += run) {
      const int m = next + run <= Members ? next : Members - run;
      Transpose<T, Width, run>::store(first + m, Members, members + m);
    }
  }
}

}  // namespace lockstep::detail
