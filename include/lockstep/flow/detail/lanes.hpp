#pragma once

// The number type of a kernel under every strategy but `branching`.

#include <concepts>
#include <limits>
#include <type_traits>

#include <lockstep/core/detail/instructions.hpp>
#include <lockstep/flow/detail/mask.hpp>
#include <lockstep/flow/detail/math/uniform.hpp>

namespace lockstep::detail {

/// Lanes, a Mask, or a type that is derived from one.
template <class T>
concept Varying = requires { T::Group::is_masked; };

/// An expression, which expression.hpp defines, whose value varies.
template <class T>
concept VaryingExpression = Varying<typename T::Value>;

template <class T>
concept PlainNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// The number that lanes hold for a T: an enumeration becomes its integer.
template <class T>
using Underlying = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                               std::remove_cv<T>>::type;

/// Small integers and unscoped enumerations become int, as they do in C++.
template <class T>
using Promoted = decltype(+std::conditional_t<std::is_convertible_v<T, int>, std::remove_cv_t<T>,
                                              Underlying<T>>{});

/// One T for each element of a group. It converts as a T does, and no operation traps, whatever a
/// lane holds. operators.hpp has the arithmetic.
template <class T, class AnyGroup>
class Lanes : Origin<AnyGroup> {
 public:
  using Scalar = T;
  using Group = AnyGroup;
  using Machine = Register<T, Group::width>;
  using Values = typename Machine::Values;
  using Condition = Mask<T, Group>;
  static constexpr int width = Group::width;
  static constexpr bool exact = Group::rounding == Rounding::exact;

  mutable Values values{};  ///< a View's entry is const, and changes when it is written

  Lanes() = default;
  Lanes(const Lanes&)
    requires(width <= 1)
  = default;
  /// Were it trivial, GCC would copy a large struct of lanes through memory.
  LOCKSTEP_INLINE Lanes(const Lanes& other)
    requires(width > 1)
      : Origin<Group>(), values(other.values) {}
  ~Lanes() = default;

  /// A plain number stands for itself in every lane.
  template <PlainNumber U>
  LOCKSTEP_INLINE constexpr Lanes(U value) : values(Machine::broadcast(static_cast<T>(value))) {}

  template <class U>
    requires(!std::is_same_v<U, T>)
  LOCKSTEP_INLINE Lanes(const Lanes<U, Group>& other)
      : values(Machine::template convert<U>(other.values)) {}

  template <class U>
  LOCKSTEP_INLINE Lanes(const Mask<U, Group>& truth) : Lanes(blend(truth, T(1), T(0))) {}

  template <VaryingExpression Expression>
    requires(!std::is_same_v<typename Expression::Value, Lanes>)
  LOCKSTEP_FLAT Lanes(const Expression& other)
      : Lanes(other.operator typename Expression::Value()) {}

  LOCKSTEP_INLINE static Lanes of(const Values& raw) {
    Lanes result;
    result.values = raw;
    return result;
  }

  LOCKSTEP_INLINE static Lanes blend(const Condition& condition, const Lanes& a, const Lanes& b) {
    if constexpr (Group::jumps) {
      return of(condition.truths ? Values(a.values) : Values(b.values));
    } else {
      return of(Machine::blend(condition.truths, a.values, b.values));
    }
  }

  /// In the live lanes only.
  LOCKSTEP_INLINE Lanes& operator=(const Lanes& other) & {  // NOLINT(*-self-assignment)
    this->note_assignment();
    if constexpr (Group::is_masked) {
      values = LiveLanes<Group>::template assigned<T>(values, other.values);
    } else {
      values = other.values;
    }
    return *this;
  }

  // clang-format off
#define LOCKSTEP_COMPOUND(sign) \
  template <class B> LOCKSTEP_INLINE Lanes& operator sign##=(B b) & { return *this = Lanes(*this sign b); }
  LOCKSTEP_COMPOUND(+) LOCKSTEP_COMPOUND(-) LOCKSTEP_COMPOUND(*) LOCKSTEP_COMPOUND(/) LOCKSTEP_COMPOUND(%)
  LOCKSTEP_COMPOUND(&) LOCKSTEP_COMPOUND(|) LOCKSTEP_COMPOUND(^) LOCKSTEP_COMPOUND(<<) LOCKSTEP_COMPOUND(>>)
#undef LOCKSTEP_COMPOUND
  LOCKSTEP_INLINE Lanes& operator++() & { return *this += 1; }
  LOCKSTEP_INLINE Lanes& operator--() & { return *this -= 1; }
  LOCKSTEP_INLINE Lanes operator++(int) & { const Lanes before = *this; ++*this; return before; }
  LOCKSTEP_INLINE Lanes operator--(int) & { const Lanes before = *this; --*this; return before; }
  // clang-format on

  LOCKSTEP_INLINE Condition operator!() const { return *this == T(0); }

  // Not templates, so that they are chosen over a std::min and a std::max that are in scope.
  friend LOCKSTEP_INLINE Lanes min(const Lanes& a, const Lanes& b) { return blend(b < a, b, a); }
  friend LOCKSTEP_INLINE Lanes max(const Lanes& a, const Lanes& b) { return blend(a < b, b, a); }

  /// Only for the message. Of the overloads of std::sqrt and its kin, it leaves that for long
  /// double.
  template <class U>
    requires std::is_arithmetic_v<U>
  LOCKSTEP_INLINE explicit(!std::is_same_v<U, long double>) operator U() const {
    static_assert(!std::is_same_v<U, long double>,
                  "lockstep: the maths of std and Kokkos cannot take a number that differs between "
                  "elements; call the function without its namespace, as in sqrt(x)");
    static_assert(
        std::is_same_v<U, long double>,
        "lockstep: a number that differs between elements cannot become a plain one; "
        "convert it to lockstep::Like<Real, int> or the like, and test it with LOCKSTEP_IF");
    return {};
  }
};

template <class T>
inline constexpr bool is_lanes = false;
template <class T, class Group>
inline constexpr bool is_lanes<Lanes<T, Group>> = true;

/// The type that holds a T for each element that a Number holds a value for.
template <class Number, class T>
struct Rebind {
  using type = T;
};
template <Varying Number, class T>
struct Rebind<Number, T> {
  using type = Lanes<std::conditional_t<std::is_enum_v<T>, Promoted<T>, T>, typename Number::Group>;
};
template <Varying Number>
struct Rebind<Number, long double> : Rebind<Number, double> {};
template <Varying Number>
struct Rebind<Number, bool> {
  using type = MaskOf<typename Number::Group>;
};
template <class Number, class T>
using Like = typename Rebind<std::remove_cvref_t<Number>, T>::type;

template <class Number>
inline constexpr int width_of = 1;
template <Varying Number>
inline constexpr int width_of<Number> = Number::Group::width;

template <class Number>
LOCKSTEP_FLAT auto lane_of(const Number& number, [[maybe_unused]] int lane) {
  if constexpr (is_mask<Number>) {
    return (lane_bits(number) >> lane & 1) != 0;
  } else if constexpr (Varying<Number>) {
    return Number::Machine::lane(number.values, lane);
  } else {
    return number;
  }
}

/// source(0), source(1) and so on.
template <class Number, class Source>
LOCKSTEP_FLAT Number generate(const Source& source) {
  if constexpr (is_lanes<Number>) {
    return Number::of(Register<typename Number::Scalar, Number::width>::generate(source));
  } else {
    return static_cast<Number>(source(0));
  }
}

/// The same values, in a variable that is assigned in every lane.
template <class T, class Group>
LOCKSTEP_INLINE auto unmasked(const Lanes<T, Group>& x) {
  return Lanes<T, typename Group::Unmasked>::of(x.values);
}

/// An assignment in every lane.
template <class Number>
LOCKSTEP_INLINE void overwrite(Number& to, const std::type_identity_t<Number>& from) {
  if constexpr (is_mask<Number>) {
    to.truths = from.truths;
  } else if constexpr (Varying<Number>) {
    to.values = from.values;
  } else {
    to = from;
  }
}

}  // namespace lockstep::detail

/// Without this, a kernel's numeric_limits<Real>::epsilon() would be zero when it is flattened.
template <class T, class Group>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows this one
struct std::numeric_limits<lockstep::detail::Lanes<T, Group>> : std::numeric_limits<T> {};
