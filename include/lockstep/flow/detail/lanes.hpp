#pragma once

// The number type of a kernel under every strategy but `branching`.

#include <concepts>
#include <limits>
#include <type_traits>

#include <lockstep/core/detail/instructions.hpp>
#include <lockstep/flow/detail/mask.hpp>
#include <lockstep/flow/detail/math/uniform.hpp>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpsabi"  // as in simd.hpp

namespace lockstep::detail {

/// Whether a From becomes a To unasked. It never loses range, but it may round a real constant.
template <class From, class To>
concept Widens = std::is_same_v<std::common_type_t<From, To>, To>;

/// One T for each of `Width` elements. No operation traps, whatever a lane holds.
/// With `Exact`, each operation is rounded by itself, so the bits are the same on every machine.
template <class T, int Width, bool Exact>
class Lanes {
  using Machine = Register<T, Width>;
  static constexpr bool is_real = std::is_floating_point_v<T>;
  static constexpr bool may_overflow = !is_real && std::is_signed_v<T>;
  static constexpr bool is_gpu_thread = Width == 1 && LOCKSTEP_GPU_PASS;
  using Unsigned = Lanes<std::make_unsigned_t<BitsOf<T>>, Width, Exact>;

 public:
  using Scalar = T;
  using Values = typename Machine::Values;
  using Condition = Mask<T, Width, Exact>;
  static constexpr int width = Width;
  static constexpr bool exact = Exact;

  Values values;

  Lanes() = default;

  /// A plain number stands for itself in every lane.
  template <class U>
    requires std::is_arithmetic_v<U>
  LOCKSTEP_INLINE constexpr explicit(!is_real && !Widens<U, T>) Lanes(U value)
      : values(Machine::broadcast(static_cast<T>(value))) {}

  template <class U>
  LOCKSTEP_INLINE explicit(!Widens<U, T>) Lanes(Lanes<U, Width, Exact> other)
      : values(Machine::template convert<U>(other.values)) {}

  template <class U>
  LOCKSTEP_INLINE explicit Lanes(Mask<U, Width, Exact> truth) : Lanes(blend(truth, T(1), T(0))) {}

  LOCKSTEP_INLINE static Lanes of(Values raw) {
    Lanes result;
    result.values = raw;
    return result;
  }

  LOCKSTEP_INLINE static Lanes blend(Condition condition, Lanes a, Lanes b) {
    return of(Machine::blend(condition.truths, a.values, b.values));
  }

  friend LOCKSTEP_INLINE Lanes operator+(Lanes a) { return a; }
  friend LOCKSTEP_INLINE Lanes operator-(Lanes a) {
    if constexpr (may_overflow) return Lanes(-Unsigned(a));
    return of(-a.values);
  }
  friend LOCKSTEP_INLINE Lanes operator+(Lanes a, Lanes b) {
    if constexpr (may_overflow) return Lanes(Unsigned(a) + Unsigned(b));
    return of(a.values + b.values);
  }
  friend LOCKSTEP_INLINE Lanes operator-(Lanes a, Lanes b) {
    if constexpr (may_overflow) return Lanes(Unsigned(a) - Unsigned(b));
    return of(a.values - b.values);
  }
  friend LOCKSTEP_INLINE Lanes operator*(Lanes a, Lanes b) {
    if constexpr (may_overflow) return Lanes(Unsigned(a) * Unsigned(b));
    if constexpr (is_real && Exact) return of(rounded_product(a.values, b.values));
    return of(a.values * b.values);
  }
  friend LOCKSTEP_INLINE Lanes operator/(Lanes a, Lanes b) { return a.divided_by(b); }

  // clang-format off
  LOCKSTEP_INLINE Lanes& operator+=(Lanes b) { return *this = *this + b; }
  LOCKSTEP_INLINE Lanes& operator-=(Lanes b) { return *this = *this - b; }
  LOCKSTEP_INLINE Lanes& operator*=(Lanes b) { return *this = *this * b; }
  LOCKSTEP_INLINE Lanes& operator/=(Lanes b) { return *this = *this / b; }

  friend LOCKSTEP_INLINE Condition operator<(Lanes a, Lanes b) { return Condition::of(a.values < b.values); }
  friend LOCKSTEP_INLINE Condition operator<=(Lanes a, Lanes b) { return Condition::of(a.values <= b.values); }
  friend LOCKSTEP_INLINE Condition operator==(Lanes a, Lanes b) { return Condition::of(a.values == b.values); }
  friend LOCKSTEP_INLINE Condition operator!=(Lanes a, Lanes b) { return Condition::of(a.values != b.values); }
  friend LOCKSTEP_INLINE Condition operator>(Lanes a, Lanes b) { return b < a; }
  friend LOCKSTEP_INLINE Condition operator>=(Lanes a, Lanes b) { return b <= a; }

  // Integers only.
  friend LOCKSTEP_INLINE Lanes operator%(Lanes a, Lanes b) { static_assert(!is_real); return a - a / b * b; }
  friend LOCKSTEP_INLINE Lanes operator~(Lanes a) { return of(~a.values); }
  friend LOCKSTEP_INLINE Lanes operator&(Lanes a, Lanes b) { return of(a.values & b.values); }
  friend LOCKSTEP_INLINE Lanes operator|(Lanes a, Lanes b) { return of(a.values | b.values); }
  friend LOCKSTEP_INLINE Lanes operator^(Lanes a, Lanes b) { return of(a.values ^ b.values); }
  LOCKSTEP_INLINE Lanes operator<<(Lanes count) const { return of(values << count.as_shift().values); }
  LOCKSTEP_INLINE Lanes operator>>(Lanes count) const { return of(values >> count.as_shift().values); }
  LOCKSTEP_INLINE Lanes& operator%=(Lanes b) { return *this = *this % b; }
  LOCKSTEP_INLINE Lanes& operator&=(Lanes b) { return *this = *this & b; }
  LOCKSTEP_INLINE Lanes& operator|=(Lanes b) { return *this = *this | b; }
  LOCKSTEP_INLINE Lanes& operator^=(Lanes b) { return *this = *this ^ b; }
  LOCKSTEP_INLINE Lanes& operator<<=(Lanes b) { return *this = *this << b; }
  LOCKSTEP_INLINE Lanes& operator>>=(Lanes b) { return *this = *this >> b; }
  LOCKSTEP_INLINE Lanes& operator++() { return *this += T(1); }
  LOCKSTEP_INLINE Lanes& operator--() { return *this -= T(1); }
  LOCKSTEP_INLINE Lanes operator++(int) { return ++*this - T(1); }
  LOCKSTEP_INLINE Lanes operator--(int) { return --*this + T(1); }
  // clang-format on

  friend LOCKSTEP_INLINE Lanes abs(Lanes x) {
    if constexpr (is_real) {
      return of(Machine::abs(x.values));
    } else {
      return blend(x < T(0), -x, x);
    }
  }
  friend LOCKSTEP_INLINE Lanes sqrt(Lanes x) { return x.root(); }

 private:
  [[nodiscard]] LOCKSTEP_INLINE Lanes divided_by(Lanes divisor) const {
    if constexpr (is_real && is_gpu_thread) {
      return of(UniformMath<T, Exact>::divide(values, divisor.values));
    } else if constexpr (is_real) {
      // Division by a power of two becomes a product, which Exact must keep from being fused.
      const Lanes quotient = of(values / divisor.values);
      if constexpr (Exact) return quotient * T(1);
      return quotient;
    } else {
      // The two divisors that can trap.
      const Condition negates = may_overflow && divisor == T(-1);
      const Lanes safe = blend(divisor == T(0) || negates, T(1), divisor);
      return blend(negates, -*this, of(values / safe.values));
    }
  }

  [[nodiscard]] LOCKSTEP_INLINE Lanes root() const {
    static_assert(is_real, "lockstep::sqrt: convert an integer to Real first");
    if constexpr (is_gpu_thread) {
      return of(UniformMath<T, Exact>::sqrt(values));
    } else {
      return of(Machine::sqrt(values));
    }
  }

  [[nodiscard]] LOCKSTEP_INLINE Lanes as_shift() const { return *this & T(8 * sizeof(T) - 1); }
};

// Integers that meet a plain real take its type, as in C++.
// clang-format off
#define LOCKSTEP_PROMOTING(sign)                                                               \
  template <std::integral T, int Width, bool Exact, std::floating_point U>                     \
  LOCKSTEP_INLINE auto operator sign(Lanes<T, Width, Exact> a, U b) { return Lanes<U, Width, Exact>(a) sign b; } \
  template <std::integral T, int Width, bool Exact, std::floating_point U>                     \
  LOCKSTEP_INLINE auto operator sign(U a, Lanes<T, Width, Exact> b) { return a sign Lanes<U, Width, Exact>(b); }
LOCKSTEP_PROMOTING(+) LOCKSTEP_PROMOTING(-) LOCKSTEP_PROMOTING(*) LOCKSTEP_PROMOTING(/)
LOCKSTEP_PROMOTING(<) LOCKSTEP_PROMOTING(<=) LOCKSTEP_PROMOTING(>) LOCKSTEP_PROMOTING(>=)
#undef LOCKSTEP_PROMOTING
    // clang-format on

    template <class T>
    inline constexpr bool is_lanes = false;
template <class T, int Width, bool Exact>
inline constexpr bool is_lanes<Lanes<T, Width, Exact>> = true;

/// The type that holds a T for each element that a Number holds a value for.
template <class Number, class T>
struct Rebind {
  using type = T;
};
template <class U, int Width, bool Exact, class T>
struct Rebind<Lanes<U, Width, Exact>, T> {
  using type =
      std::conditional_t<std::is_same_v<T, bool>, Mask<U, Width, Exact>, Lanes<T, Width, Exact>>;
};
template <class Number, class T>
using Like = typename Rebind<std::remove_cv_t<Number>, T>::type;

}  // namespace lockstep::detail

#pragma GCC diagnostic pop

/// Without this, a kernel's numeric_limits<Real>::epsilon() would be zero when it is flattened.
template <class T, int Width, bool Exact>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows this one
struct std::numeric_limits<lockstep::detail::Lanes<T, Width, Exact>> : std::numeric_limits<T> {};
