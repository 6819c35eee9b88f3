#pragma once

// Columns that get the same treatment are taken several at a time. Their sums then run side by
// side, in a vector on a CPU, and they share the loads of what they are multiplied by.

#include <type_traits>

#include <lockstep/small/detail/numbers.hpp>
#include <lockstep/small/detail/workers.hpp>

namespace lockstep::detail::small {

template <class Number, int Cols>
inline constexpr bool is_vector = !LOCKSTEP_GPU_PASS && Cols > 1 &&
                                  (std::is_same_v<Number, float> || std::is_same_v<Number, double>);

/// Neighbouring entries of a row, in registers. `SimdBytes` is there for the linker, as in
/// Register.
template <class Number, int Cols, bool IsVector = is_vector<Number, Cols>,
          int SimdBytes = simd_bytes>
struct Strip {
  static constexpr int width = Cols;
  Number entries[Cols];

  template <class From>
  LOCKSTEP_FLAT static Strip at(const From& from, int row, int col) {
    Strip strip;
    ascend(Span<Cols>{0, Cols}, [&](int c) { strip.entries[c] = from(row, col + c); });
    return strip;
  }
  template <class To>
  LOCKSTEP_FLAT void store(const To& to, int row, int col) const {
    ascend(Span<Cols>{0, Cols}, [&](int c) { to(row, col + c) = entries[c]; });
  }
  LOCKSTEP_FLAT void add(const Number& weight, const Strip& other) {
    ascend(Span<Cols>{0, Cols}, [&](int c) { entries[c] += weight * other.entries[c]; });
  }
  LOCKSTEP_FLAT void subtract(const Number& weight, const Strip& other) {
    ascend(Span<Cols>{0, Cols},
           [&](int c) { entries[c] = lu::less_product(entries[c], weight, other.entries[c]); });
  }
  LOCKSTEP_FLAT void scale(const Number& weight) {
    ascend(Span<Cols>{0, Cols}, [&](int c) { entries[c] = weight * entries[c]; });
  }
  LOCKSTEP_FLAT void solve_with(const Number& diagonal) {
    ascend(Span<Cols>{0, Cols}, [&](int c) { entries[c] = unknown_of(entries[c], diagonal); });
  }
  [[nodiscard]] LOCKSTEP_FLAT Like<Number, bool> are_finite() const {
    Like<Number, bool> all = true;
    ascend(Span<Cols>{0, Cols}, [&](int c) { all &= is_finite(entries[c]); });
    return all;
  }
};

/// Compilers do not find these vectors in the loops above.
template <class Number, int Cols>
struct Strip<Number, Cols, true> {
  using Vector = Register<Number, Cols>;
  typename Vector::Values entries;

  template <class From>
  LOCKSTEP_FLAT static Strip at(const From& from, int row, int col) {
    if (from.col_step == 1) return {Vector::load(&from(row, col))};
    return {Vector::generate([&](int lane) { return from(row, col + lane); })};
  }
  template <class To>
  LOCKSTEP_FLAT void store(const To& to, int row, int col) const {
    if (to.col_step == 1) return Vector::store(&to(row, col), entries);
    for (int lane = 0; lane < Cols; ++lane) to(row, col + lane) = Vector::lane(entries, lane);
  }
  LOCKSTEP_INLINE void add(Number weight, const Strip& other) {
    entries = entries + Vector::broadcast(weight) * other.entries;
  }
  LOCKSTEP_INLINE void subtract(Number weight, const Strip& other) {
    entries = entries - Vector::broadcast(weight) * other.entries;
  }
  LOCKSTEP_INLINE void scale(Number weight) { entries = Vector::broadcast(weight) * entries; }
  LOCKSTEP_INLINE void solve_with(Number diagonal) {
    const auto is_zero = Vector::template compare<Relation::equal>(entries, Vector::broadcast(0));
    entries = Vector::blend(is_zero, entries, entries / Vector::broadcast(diagonal));
  }
  [[nodiscard]] LOCKSTEP_INLINE bool are_finite() const {
    const auto is_finite = Vector::template compare<Relation::less>(Vector::abs(entries),
                                                                    Vector::broadcast(HUGE_VALF));
    return !Vector::any(Vector::negate(is_finite));
  }
};

/// Covers a span with runs of `Longest` and then of its halves. It calls body(length, first), with
/// the length as a type.
template <int Longest, int Most, class Body>
LOCKSTEP_FLAT void in_runs(Span<Most> span, const Body& body) {
  const int whole = (span.end - span.begin) / Longest;
  if constexpr (Most == 0 || Most >= Longest) {
    ascend(Span<Most / Longest>{0, whole}, [&](int run) {
      body(std::integral_constant<int, Longest>{}, span.begin + run * Longest);
    });
  }
  if constexpr (Longest > 1) {
    const int rest = span.begin + whole * Longest;
    in_runs<Longest / 2>(Span<(Most == 0 || Most >= Longest ? Longest - 1 : Most)>{rest, span.end},
                         body);
  }
}

/// Shares out the columns, and calls body(strip, first) for each run of them. `strip` only gives
/// its type. Unrolled loops, lanes and a GPU's team have enough to do side by side without strips.
template <class Number, class Workers, int Most, class Body>
LOCKSTEP_FLAT void each_strip(const Workers& workers, Span<Most> cols, const Body& body) {
  constexpr int widest = is_vector<Number, 2> ? 8 : 4;
  const auto treat = [&]<int Cols>(std::integral_constant<int, Cols>, int first) {
    body(std::type_identity<Strip<Number, Cols>>{}, first);
  };
  if constexpr (Most > 0 || is_lanes<Number> || is_complex<Number> ||
                (LOCKSTEP_GPU_PASS && !Workers::is_alone)) {
    workers.each(cols, [&](int col) { treat(std::integral_constant<int, 1>{}, col); });
  } else if constexpr (LOCKSTEP_GPU_PASS) {
    // Each further width would add as much to the compile time.
    int col = cols.begin;
    LOCKSTEP_KEEP_LOOP
    for (; col + widest <= cols.end; col += widest) {
      treat(std::integral_constant<int, widest>{}, col);
    }
    LOCKSTEP_KEEP_LOOP
    for (; col < cols.end; ++col) treat(std::integral_constant<int, 1>{}, col);
  } else if constexpr (Workers::is_alone) {
    in_runs<widest>(cols, treat);
  } else {
    workers.each(Span<0>{0, (cols.end - cols.begin + widest - 1) / widest}, [&](int run) {
      const int first = cols.begin + run * widest;
      in_runs<widest>(Span<widest>{first, cols.before(first + widest).end}, treat);
    });
  }
}

/// c(i, :) -= x(i) y, for the strip that begins at `col`.
template <class C, int Most, class X, class AnyStrip>
LOCKSTEP_FLAT void subtract_multiples(const C& c, Span<Most> rows, int col, const X& x,
                                      const AnyStrip& y) {
  const auto updated = [&](int i) {
    AnyStrip own = AnyStrip::at(c, i, col);
    own.subtract(x(i), y);
    return own;
  };
  stream(rows, updated, [&](int i, const AnyStrip& own) { own.store(c, i, col); });
}

}  // namespace lockstep::detail::small
