#pragma once

// Who runs an algorithm: one thread, or those of a team. All workers follow the same steps and hold
// the same local variables. They share out only the loops that they are told to:
//
//   each(span, body)    body(i), for every i once, in any order
//   lines(span, body)   the same, for a body that calls along()
//   along(span, body)   the loop inside one of the lines
//   once(body)          one of them calls it
//   sync()              what any has written before, all can read after, and the reverse
//
// Nothing is summed across workers, so their number does not change a result.

#include <type_traits>

#include <lockstep/small/detail/operand.hpp>

namespace lockstep::detail::small {

template <int Most, class Body>
LOCKSTEP_FLAT void ascend(Span<Most> span, const Body& body) {
  if constexpr (Most == 0) {
    for (int i = span.begin; i < span.end; ++i) body(i);
  } else {
    LOCKSTEP_UNROLL
    for (int i = 0; i < Most; ++i) {
      if (i >= span.begin && i < span.end) body(i);
    }
  }
}

template <int Most, class Body>
LOCKSTEP_FLAT void descend(Span<Most> span, const Body& body) {
  if constexpr (Most == 0) {
    for (int i = span.end - 1; i >= span.begin; --i) body(i);
  } else {
    LOCKSTEP_UNROLL
    for (int i = Most - 1; i >= 0; --i) {
      if (i >= span.begin && i < span.end) body(i);
    }
  }
}

/// Whether it is several loads already.
template <class Loaded>
inline constexpr bool is_strip = requires { requires Loaded::width > 1; };

/// Calls finish(i, load(i)) for each i in turn. No finish may write what a later load reads. A GPU
/// starts several loads at once, which its compiler cannot do as it must assume that they alias.
template <bool Ascends = true, int Most, class Load, class Finish>
LOCKSTEP_FLAT void stream(Span<Most> span, const Load& load, const Finish& finish) {
  if constexpr (LOCKSTEP_GPU_PASS && Most == 0) {
    using Loaded = std::remove_cvref_t<decltype(load(0))>;
    constexpr int ahead = is_strip<Loaded> ? 2 : 4;
    constexpr Span<ahead> run{0, ahead};
    LOCKSTEP_KEEP_LOOP
    for (; span.end - span.begin >= ahead; Ascends ? span.begin += ahead : span.end -= ahead) {
      const auto index = [&](int e) { return Ascends ? span.begin + e : span.end - 1 - e; };
      Loaded loaded[ahead];
      ascend(run, [&](int e) { loaded[e] = load(index(e)); });
      ascend(run, [&](int e) { finish(index(e), loaded[e]); });
    }
    ascend(Span<ahead - 1>{0, span.end - span.begin}, [&](int e) {
      const int i = Ascends ? span.begin + e : span.end - 1 - e;
      finish(i, load(i));
    });
  } else if constexpr (Ascends) {
    ascend(span, [&](int i) { finish(i, load(i)); });
  } else {
    descend(span, [&](int i) { finish(i, load(i)); });
  }
}

/// x(i) = value(i), which reads no other entry of x.
template <int Most, class X, class Value>
LOCKSTEP_FLAT void assign(Span<Most> span, const X& x, const Value& value) {
  stream(span, value, [&](int i, const auto& own) { x(i) = own; });
}

struct Alone {
  static constexpr bool is_alone = true;

  template <int Most, class Body>
  LOCKSTEP_FLAT static void each(Span<Most> span, const Body& body) {
    ascend(span, body);
  }
  template <int Most, class Body>
  LOCKSTEP_FLAT static void lines(Span<Most> span, const Body& body) {
    ascend(span, body);
  }
  template <int Most, class Body>
  LOCKSTEP_FLAT static void along(Span<Most> span, const Body& body) {
    ascend(span, body);
  }
  template <class Body>
  LOCKSTEP_FLAT static void once(const Body& body) {
    body();
  }
  LOCKSTEP_INLINE static void sync() {}
};

/// Calls body(i, j) for every entry of `a`, in the order of its memory.
template <class Workers, class A, class Body>
LOCKSTEP_FLAT void each_entry(const Workers& workers, const A& a, const Body& body) {
  if constexpr (A::by_rows) {
    workers.lines(a.down(), [&](int i) { workers.along(a.across(), [&](int j) { body(i, j); }); });
  } else {
    workers.lines(a.across(), [&](int j) { workers.along(a.down(), [&](int i) { body(i, j); }); });
  }
}

}  // namespace lockstep::detail::small
