#pragma once

// What lanes of width `traced` hold.

#include <initializer_list>
#include <type_traits>

#include <lockstep/flow/detail/lane_group.hpp>

namespace lockstep::detail {

/// A value in the equation that this thread is recording.
struct Term {
  int step = -1;  ///< the operation that made it; negative for a constant
  double constant = 0;

  /// Equal operations on equal operands give one step, as they do in a compiler.
  static Term record(const char* operation, std::initializer_list<Term> operands);

  template <class... Terms>
  LOCKSTEP_INLINE static Term of(const char* operation, Terms... operands) {
    Term result;
    LOCKSTEP_ON_HOST(result = record(operation, {operands...}));
    return result;
  }

#define LOCKSTEP_RECORD(sign) \
  friend LOCKSTEP_INLINE Term operator sign(Term a, Term b) { return of(#sign, a, b); }
  // clang-format off
  LOCKSTEP_RECORD(+) LOCKSTEP_RECORD(-) LOCKSTEP_RECORD(*) LOCKSTEP_RECORD(/)
  LOCKSTEP_RECORD(<) LOCKSTEP_RECORD(<=) LOCKSTEP_RECORD(==) LOCKSTEP_RECORD(!=)
  LOCKSTEP_RECORD(&) LOCKSTEP_RECORD(|) LOCKSTEP_RECORD(^) LOCKSTEP_RECORD(<<) LOCKSTEP_RECORD(>>)
  friend LOCKSTEP_INLINE Term operator-(Term a) { return of("-", a); }
  friend LOCKSTEP_INLINE Term operator~(Term a) { return of("~", a); }
  // clang-format on
#undef LOCKSTEP_RECORD
};

template <class T>
struct Register<T, traced, Extent::value> {
  using Values = Term;
  using Truths = Term;

  LOCKSTEP_INLINE static constexpr Term broadcast(T value) {
    return {-1, static_cast<double>(value)};
  }
  LOCKSTEP_INLINE static Term all(bool truth) { return Term::of(truth ? "true" : "false"); }

  template <class From>
  LOCKSTEP_INLINE static Term convert(Term x) {
    if constexpr (std::is_integral_v<T>) return std::is_integral_v<From> ? x : Term::of("int", x);
    return Term::of(sizeof(T) == 4 ? "float" : "double", x);
  }
  template <class From>
  LOCKSTEP_INLINE static Term convert_truths(Term x) {
    return x;
  }
  template <Relation Is>
  LOCKSTEP_INLINE static Term compare(Term a, Term b) {
    return relate<Is>(a, b);
  }
  LOCKSTEP_INLINE static Term negate(Term x) { return Term::of("!", x); }
  LOCKSTEP_INLINE static bool any(Term /*truths*/) { return true; }
  LOCKSTEP_INLINE static Term blend(Term c, Term a, Term b) { return Term::of("select", c, a, b); }
  LOCKSTEP_INLINE static Term abs(Term x) { return Term::of("abs", x); }
  LOCKSTEP_INLINE static Term sqrt(Term x) { return Term::of("sqrt", x); }
};

}  // namespace lockstep::detail
