#pragma once

#include <type_traits>

#include <lockstep/core/detail/index.hpp>
#include <lockstep/flow/detail/origin.hpp>

namespace lockstep::detail {

template <class T, class Group>
class Lanes;

/// The result of comparing lanes of T.
template <class T, class AnyGroup>
struct Mask : Origin<AnyGroup> {
  using Scalar = bool;
  using Group = AnyGroup;
  using Machine = Register<T, Group::width>;
  using Truths = typename Machine::Truths;
  using Numbers = Lanes<T, Group>;
  template <class U>
  using Like = Mask<U, Group>;

  mutable Truths truths{};  ///< as in Lanes

  Mask() = default;
  Mask(const Mask&) = default;
  ~Mask() = default;

  /// Implicit, so that a plain condition stands for itself in every lane.
  template <class Bool>
    requires std::is_same_v<Bool, bool>
  LOCKSTEP_INLINE Mask(Bool truth) : truths(Machine::all(truth)) {}

  template <class U>
  LOCKSTEP_INLINE Mask(const Like<U>& other)
      : truths(Machine::template convert_truths<U>(other.truths)) {}

  /// A number counts as true where it is not zero.
  template <class U>
  LOCKSTEP_INLINE Mask(const Lanes<U, Group>& number) : Mask(number != 0) {}

  LOCKSTEP_INLINE static Mask of(const Truths& lanes) {
    Mask result;
    result.truths = lanes;
    return result;
  }

  /// In the live lanes only.
  LOCKSTEP_INLINE Mask& operator=(const Mask& other) & {  // NOLINT(*-self-assignment)
    this->note_assignment();
    if constexpr (Group::is_masked) {
      truths = LiveLanes<Group>::template assigned<BitsOf<T>>(truths, other.truths);
    } else {
      truths = other.truths;
    }
    return *this;
  }

  // Conditions of two sizes meet in the group's own, which is the one that statements need.
  // clang-format off
#define LOCKSTEP_LOGIC(sign, bitwise)                                                      \
  template <class U> LOCKSTEP_INLINE auto operator sign(const Like<U>& b) const {          \
    using Both = std::conditional_t<sizeof(U) == sizeof(T), Mask, Like<typename Group::Widest>>; \
    return Both::of(Both(*this).truths bitwise Both(b).truths);                            \
  }
  LOCKSTEP_LOGIC(&&, &) LOCKSTEP_LOGIC(||, |) LOCKSTEP_LOGIC(!=, ^)
#undef LOCKSTEP_LOGIC
  template <class U> LOCKSTEP_INLINE auto operator==(const Like<U>& b) const { return !(*this != b); }
  // clang-format on
  LOCKSTEP_INLINE Mask operator!() const { return of(Machine::negate(truths)); }
  LOCKSTEP_INLINE Mask operator&&(bool b) const { return *this && Mask(b); }
  LOCKSTEP_INLINE Mask operator||(bool b) const { return *this || Mask(b); }
  friend LOCKSTEP_INLINE Mask operator&&(bool a, const Mask& b) { return b && a; }
  friend LOCKSTEP_INLINE Mask operator||(bool a, const Mask& b) { return b || a; }
  LOCKSTEP_INLINE Mask& operator&=(const Mask& b) & { return *this = *this && b; }
  LOCKSTEP_INLINE Mask& operator^=(const Mask& b) & { return *this = *this != b; }
  LOCKSTEP_INLINE Mask& operator|=(const Mask& b) & { return *this = *this || b; }

  template <class Never = void>
  LOCKSTEP_INLINE explicit operator bool() const {
    static_assert(!std::is_void_v<Never>,
                  "lockstep: this condition differs between elements, so if, while, for, ?:, "
                  "std::min and std::max cannot take it; use LOCKSTEP_IF, LOCKSTEP_WHILE, "
                  "LOCKSTEP_FOR, lockstep::select, lockstep::min or lockstep::max");
    return false;
  }
};

template <class T>
inline constexpr bool is_mask = false;
template <class T, class Group>
inline constexpr bool is_mask<Mask<T, Group>> = true;

/// Whether a number's or a condition's lanes run under the thread's masks.
template <class T>
inline constexpr bool is_masked = requires { requires T::Group::is_masked; };

/// The conditions that a group's masks are made of.
template <class Group>
using MaskOf = Mask<typename Group::Widest, Group>;

template <class Group>
LOCKSTEP_INLINE MaskOf<Group> live_lanes() {
  if constexpr (Group::is_masked) {
    return MaskOf<Group>::of(LiveLanes<Group>::truths());
  } else {
    return true;
  }
}

/// The same, with one bit for each lane.
template <class Group>
LOCKSTEP_INLINE unsigned live_bits() {
  if constexpr (Group::is_masked) return LiveLanes<Group>::bits();
  if constexpr (!Group::is_masked) return 1;
}

/// Bit i is set if the condition holds in lane i.
template <class T, class Group>
LOCKSTEP_INLINE unsigned lane_bits(const Mask<T, Group>& mask) {
  return Mask<T, Group>::Machine::bits(mask.truths);
}
LOCKSTEP_INLINE unsigned lane_bits(bool truth) { return truth ? 1 : 0; }

template <class T, class Group>
LOCKSTEP_INLINE bool any_lane(const Mask<T, Group>& mask) {
  return Mask<T, Group>::Machine::any(mask.truths);
}
LOCKSTEP_INLINE bool any_lane(bool truth) { return truth; }

/// The bits of the first `count` lanes, of which there are 1 to 32.
LOCKSTEP_INLINE constexpr unsigned first_lanes(Index count) { return ~0U >> (32 - count); }

/// Returns work(), which is for those live lanes in which `taken` holds. What the others get is
/// unspecified.
template <class Condition, class Work>
LOCKSTEP_FLAT auto where(const Condition& taken, const Work& work) {
  if constexpr (is_masked<Condition>) {
    using Live = LiveLanes<typename Condition::Group>;
    const auto outer = Live::save();
    Live::narrow(outer, MaskOf<typename Condition::Group>(taken).truths);
    auto result = work();
    Live::rejoin(outer);
    return result;
  } else {
    return any_lane(taken) ? work() : decltype(work()){};
  }
}

}  // namespace lockstep::detail
