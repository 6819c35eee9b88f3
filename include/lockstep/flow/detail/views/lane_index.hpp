#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include <lockstep/flow/detail/memory.hpp>

namespace lockstep::detail {

/// The index that a loop gives its body: first, first + step and so on. It stays one when plain
/// integers are added or multiplied in, so a View can tell that the lanes' entries are adjacent.
template <class Int, class Group>
class LaneIndex : public Lanes<Int, Group> {
 public:
  using StandsFor = Lanes<Int, Group>;

  LOCKSTEP_FLAT LaneIndex(Int first, Int step)
      : StandsFor(first + step * generate<StandsFor>([](int lane) { return lane; })),
        first_(first),
        step_(step) {}
  /// A plain number stands for itself in every lane.
  template <PlainNumber N>
  LOCKSTEP_FLAT LaneIndex(N n) : LaneIndex(static_cast<Int>(n), 0) {}
  LaneIndex(const LaneIndex&) = default;
  ~LaneIndex() = default;

  [[nodiscard]] LOCKSTEP_INLINE Int first() const { return first_; }
  /// For an address. The first lanes may be dead, and an unsigned index may have wrapped in them.
  [[nodiscard]] LOCKSTEP_INLINE Index offset() const {
    constexpr Int margin = std::is_unsigned_v<Int> ? 1 << 20 : 0;
    return static_cast<Index>(first_ + margin) - static_cast<Index>(margin);
  }
  [[nodiscard]] LOCKSTEP_INLINE std::make_signed_t<Int> step() const { return step_; }

  // A change would leave `first` behind.
  // clang-format off
#define LOCKSTEP_REFUSE(sign) template <class T> LOCKSTEP_INLINE void operator sign(const T& /*value*/) { refuse_change(); }
  LOCKSTEP_REFUSE(=) LOCKSTEP_REFUSE(+=) LOCKSTEP_REFUSE(-=) LOCKSTEP_REFUSE(*=) LOCKSTEP_REFUSE(/=) LOCKSTEP_REFUSE(%=)
  LOCKSTEP_REFUSE(&=) LOCKSTEP_REFUSE(|=) LOCKSTEP_REFUSE(^=) LOCKSTEP_REFUSE(<<=) LOCKSTEP_REFUSE(>>=)
#undef LOCKSTEP_REFUSE
  LOCKSTEP_INLINE void operator=(const LaneIndex& /*other*/) { refuse_change(); }  // NOLINT
  LOCKSTEP_INLINE void operator++() { refuse_change(); }
  LOCKSTEP_INLINE void operator--() { refuse_change(); }
  // clang-format on

  /// Only for the message.
  template <std::same_as<std::size_t> Size>
  LOCKSTEP_INLINE operator Size() const {
    static_assert(!std::is_same_v<Size, Size>,
                  "lockstep: a plain View cannot take this index, which differs between elements; "
                  "wrap the View in lockstep::lanes or lockstep::const_lanes");
    return 0;
  }

 private:
  LOCKSTEP_INLINE static void refuse_change() {
    static_assert(!std::is_same_v<Int, Int>,
                  "lockstep: a loop's index cannot change; copy it to a lockstep::Like<Real, int>");
  }

  Int first_, step_;
};

template <class T>
inline constexpr bool is_lane_index = false;
template <class Int, class Group>
inline constexpr bool is_lane_index<LaneIndex<Int, Group>> = true;

template <class T>
concept PlainInteger = PlainNumber<T> && !std::is_floating_point_v<T>;

template <class Int, class Group, class N>
using IndexWith = LaneIndex<decltype(Int{} + N{}), Group>;

// clang-format off
#define LOCKSTEP_AFFINE(sign, left, right, ...)                            \
  template <class Int, class Group, PlainInteger N>                        \
  LOCKSTEP_FLAT auto operator sign(left, right) { return IndexWith<Int, Group, N>(__VA_ARGS__); }
#define LOCKSTEP_INDEX LaneIndex<Int, Group> i
LOCKSTEP_AFFINE(+, LOCKSTEP_INDEX, N n, i.first() + n, i.step())
LOCKSTEP_AFFINE(+, N n, LOCKSTEP_INDEX, n + i.first(), i.step())
LOCKSTEP_AFFINE(-, LOCKSTEP_INDEX, N n, i.first() - n, i.step())
LOCKSTEP_AFFINE(-, N n, LOCKSTEP_INDEX, n - i.first(), -i.step())
LOCKSTEP_AFFINE(*, LOCKSTEP_INDEX, N n, i.first() * n, i.step() * n)
LOCKSTEP_AFFINE(*, N n, LOCKSTEP_INDEX, n * i.first(), n * i.step())
#undef LOCKSTEP_INDEX
#undef LOCKSTEP_AFFINE
// clang-format on

}  // namespace lockstep::detail
