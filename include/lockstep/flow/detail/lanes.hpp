#pragma once

// The number type of a flattened kernel: one value for each of `Width` elements.

#include <limits>
#include <type_traits>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/core/detail/simd.hpp>
#include <lockstep/flow/detail/uniform_math.hpp>

namespace lockstep::detail {

/// The result of comparing lanes.
template <class Real, int Width>
struct Mask {
  using Truths = typename Register<Real, Width>::Truths;
  Truths truths;

  LOCKSTEP_INLINE explicit Mask(Truths lanes) : truths(lanes) {}

  /// Lets a plain condition, such as one on a member of the functor, join a comparison of lanes.
  LOCKSTEP_INLINE static Mask all(bool value) {
    return Mask(Register<Real, Width>::broadcast(value ? 1 : 0) != Real(0));
  }

  friend LOCKSTEP_INLINE Mask operator&&(Mask a, Mask b) { return Mask(a.truths & b.truths); }
  friend LOCKSTEP_INLINE Mask operator||(Mask a, Mask b) { return Mask(a.truths | b.truths); }
  friend LOCKSTEP_INLINE Mask operator&&(Mask a, bool b) { return a && all(b); }
  friend LOCKSTEP_INLINE Mask operator||(Mask a, bool b) { return a || all(b); }
  friend LOCKSTEP_INLINE Mask operator&&(bool a, Mask b) { return all(a) && b; }
  friend LOCKSTEP_INLINE Mask operator||(bool a, Mask b) { return all(a) || b; }
  friend LOCKSTEP_INLINE Mask operator!=(Mask a, Mask b) { return Mask(a.truths ^ b.truths); }
  friend LOCKSTEP_INLINE Mask operator==(Mask a, Mask b) { return !(a != b); }
  friend LOCKSTEP_INLINE Mask operator!(Mask a) { return a != all(true); }

  template <class Never = void>
  LOCKSTEP_INLINE explicit operator bool() const {
    static_assert(!std::is_void_v<Never>,
                  "lockstep: a flattened kernel cannot use if or ?: on its data; "
                  "use flow.select, flow.branch or flow.match");
    return false;
  }
};

template <class Real, int Width>
class Lanes {
  using Machine = Register<Real, Width>;
  using Values = typename Machine::Values;
  using Condition = Mask<Real, Width>;

 public:
  Lanes() = default;

  /// Implicit, so that a constant stands for itself in every lane.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  LOCKSTEP_INLINE constexpr Lanes(Number value)
      : values_(Machine::broadcast(static_cast<Real>(value))) {}

  /// Reads `count` elements. Spare lanes repeat the last one, so they compute nothing unusual.
  LOCKSTEP_INLINE static Lanes load(const Real* from, Index stride, int count) {
    Lanes result;
    if constexpr (Width == 1) {
      result.values_ = *from;
    } else if (stride == 1 && count == Width) {
      __builtin_memcpy(&result.values_, from, sizeof(Values));
    } else {
      Real lanes[Width];
      for (int lane = 0; lane < Width; ++lane) lanes[lane] = from[lesser(lane, count - 1) * stride];
      __builtin_memcpy(&result.values_, lanes, sizeof(Values));
    }
    return result;
  }

  LOCKSTEP_INLINE void store(Real* to, Index stride, int count) const {
    if constexpr (Width == 1) {
      *to = values_;
    } else if (stride == 1 && count == Width) {
      __builtin_memcpy(to, &values_, sizeof(Values));
    } else {
      Real lanes[Width];
      __builtin_memcpy(lanes, &values_, sizeof(Values));
      for (int lane = 0; lane < count; ++lane) to[lane * stride] = lanes[lane];
    }
  }

  LOCKSTEP_INLINE static Lanes blend(Condition condition, Lanes a, Lanes b) {
    return of(Machine::blend(condition.truths, a.values_, b.values_));
  }

  friend LOCKSTEP_INLINE Lanes operator+(Lanes a) { return a; }
  friend LOCKSTEP_INLINE Lanes operator-(Lanes a) { return of(-a.values_); }
  friend LOCKSTEP_INLINE Lanes operator+(Lanes a, Lanes b) { return of(a.values_ + b.values_); }
  friend LOCKSTEP_INLINE Lanes operator-(Lanes a, Lanes b) { return of(a.values_ - b.values_); }
  friend LOCKSTEP_INLINE Lanes operator*(Lanes a, Lanes b) { return of(a.values_ * b.values_); }
  friend LOCKSTEP_INLINE Lanes operator/(Lanes a, Lanes b) { return a.divided_by(b); }

  LOCKSTEP_INLINE Lanes& operator+=(Lanes b) { return *this = *this + b; }
  LOCKSTEP_INLINE Lanes& operator-=(Lanes b) { return *this = *this - b; }
  LOCKSTEP_INLINE Lanes& operator*=(Lanes b) { return *this = *this * b; }
  LOCKSTEP_INLINE Lanes& operator/=(Lanes b) { return *this = *this / b; }

  // clang-format off
  friend LOCKSTEP_INLINE auto operator<(Lanes a, Lanes b) { return Condition(a.values_ < b.values_); }
  friend LOCKSTEP_INLINE auto operator<=(Lanes a, Lanes b) { return Condition(a.values_ <= b.values_); }
  friend LOCKSTEP_INLINE auto operator==(Lanes a, Lanes b) { return Condition(a.values_ == b.values_); }
  friend LOCKSTEP_INLINE auto operator!=(Lanes a, Lanes b) { return Condition(a.values_ != b.values_); }
  // clang-format on
  friend LOCKSTEP_INLINE auto operator>(Lanes a, Lanes b) { return b < a; }
  friend LOCKSTEP_INLINE auto operator>=(Lanes a, Lanes b) { return b <= a; }

  friend LOCKSTEP_INLINE Lanes abs(Lanes x) { return of(Machine::abs(x.values_)); }
  friend LOCKSTEP_INLINE Lanes sqrt(Lanes x) { return x.root(); }

 private:
  LOCKSTEP_INLINE static Lanes of(Values values) {
    Lanes result;
    result.values_ = values;
    return result;
  }

  [[nodiscard]] LOCKSTEP_INLINE Lanes divided_by(Lanes divisor) const {
    if constexpr (Width == 1) {
      return of(UniformMath<Real>::divide(values_, divisor.values_));
    } else {
      return of(values_ / divisor.values_);
    }
  }

  [[nodiscard]] LOCKSTEP_INLINE Lanes root() const {
    if constexpr (Width == 1) {
      return of(UniformMath<Real>::sqrt(values_));
    } else {
      return of(Machine::sqrt(values_));
    }
  }

  Values values_;
};

}  // namespace lockstep::detail

/// Without this, a kernel's numeric_limits<Real>::epsilon() would be zero when it is flattened.
template <class Real, int Width>
struct std::numeric_limits<lockstep::detail::Lanes<Real, Width>> : std::numeric_limits<Real> {};
