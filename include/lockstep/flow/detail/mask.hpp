#pragma once

#include <type_traits>

#include <lockstep/core/detail/simd.hpp>

namespace lockstep::detail {

template <class T, int Width, bool Exact>
class Lanes;

/// The result of comparing lanes of T.
template <class T, int Width, bool Exact>
struct Mask {
  using Machine = Register<T, Width>;
  using Truths = typename Machine::Truths;
  using Numbers = Lanes<T, Width, Exact>;
  template <class U>
  using Like = Mask<U, Width, Exact>;

  Truths truths;

  Mask() = default;

  /// Implicit, so that a plain condition stands for itself in every lane.
  template <class Bool>
    requires std::is_same_v<Bool, bool>
  LOCKSTEP_INLINE Mask(Bool truth) : truths(Machine::all(truth)) {}

  template <class U>
  LOCKSTEP_INLINE Mask(Like<U> other) : truths(Machine::convert_truths(other.truths)) {}

  LOCKSTEP_INLINE static Mask of(Truths lanes) {
    Mask result;
    result.truths = lanes;
    return result;
  }

  /// The converse of lane_bits.
  LOCKSTEP_FLAT static Mask from_bits(unsigned bits) {
    using Integers = Register<BitsOf<T>, Width>;
    const auto each = Integers::generate([](int lane) { return 1 << lane; });
    return of((Integers::broadcast(bits) & each) == each);
  }

  // clang-format off
  template <class U> LOCKSTEP_INLINE Mask operator&&(Like<U> b) const { return of(truths & Mask(b).truths); }
  template <class U> LOCKSTEP_INLINE Mask operator||(Like<U> b) const { return of(truths | Mask(b).truths); }
  template <class U> LOCKSTEP_INLINE Mask operator!=(Like<U> b) const { return of(truths ^ Mask(b).truths); }
  template <class U> LOCKSTEP_INLINE Mask operator==(Like<U> b) const { return !(*this != b); }
  // clang-format on
  LOCKSTEP_INLINE Mask operator!() const { return of(Machine::negate(truths)); }
  LOCKSTEP_INLINE Mask operator&&(bool b) const { return *this && Mask(b); }
  LOCKSTEP_INLINE Mask operator||(bool b) const { return *this || Mask(b); }
  friend LOCKSTEP_INLINE Mask operator&&(bool a, Mask b) { return b && a; }
  friend LOCKSTEP_INLINE Mask operator||(bool a, Mask b) { return b || a; }

  template <class Never = void>
  LOCKSTEP_INLINE explicit operator bool() const {
    static_assert(!std::is_void_v<Never>,
                  "lockstep: a flattened kernel cannot use if or ?: on its data; "
                  "use flow.select, flow.branch or flow.match");
    return false;
  }
};

template <class T>
inline constexpr bool is_mask = false;
template <class T, int Width, bool Exact>
inline constexpr bool is_mask<Mask<T, Width, Exact>> = true;

/// Bit i is set if the condition holds in lane i.
template <class T, int Width, bool Exact>
LOCKSTEP_INLINE unsigned lane_bits(Mask<T, Width, Exact> mask) {
  return Register<T, Width>::bits(mask.truths);
}
LOCKSTEP_INLINE unsigned lane_bits(bool truth) { return truth ? 1 : 0; }

template <class Condition>
LOCKSTEP_INLINE bool any_lane(Condition condition) {
  return lane_bits(condition) != 0;
}

}  // namespace lockstep::detail
