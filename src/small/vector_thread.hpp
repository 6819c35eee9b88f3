#pragma once

#include <lockstep/small/detail/adjacent.hpp>
#include <lockstep/small/detail/workers.hpp>

namespace lockstep::detail::small {

/// A CPU's thread with one large system, whose vectors run down the columns.
template <class T, int VectorBytes>
struct VectorThread : Alone {
  static constexpr int width = VectorBytes / sizeof(T);
  using Real = Lanes<T, LaneGroup<T, width, Rounding::contracted, false>>;

  static T total_of(const Real& parts) {
    T total = 0;
    visit_lanes(parts, [&](int /*lane*/, T part) { total += part; });
    return total;
  }

  /// The sum of term(i, type), where `type` is Real for the terms from i on, or T for that one.
  template <class Term>
  static T sum_of(Span<0> span, const Term& term) {
    constexpr int chains = 4;  // which hide the latency of an addition
    Real parts[chains];
    int i = span.begin;
    for (; i + chains * width <= span.end; i += chains * width) {
      ascend(Span<chains>{0, chains}, [&](int c) { parts[c] += term(i + c * width, Real()); });
    }
    for (; i + width <= span.end; i += width) parts[0] += term(i, Real());
    T total = total_of((parts[0] + parts[1]) + (parts[2] + parts[3]));
    for (; i < span.end; ++i) total += term(i, T());
    return total;
  }

  static T sum(Span<0> span, const T* x, const T* y) {
    return sum_of(span, [&]<class Number>(int i, Number) {
      return load_adjacent<Number>(x + i) * load_adjacent<Number>(y + i);
    });
  }
};

}  // namespace lockstep::detail::small
