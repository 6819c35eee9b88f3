#pragma once

// Where each lane's entry of a View is. Only those of the live lanes are read or written.

#include <cstddef>
#include <type_traits>

#include <lockstep/core/detail/masked_memory.hpp>
#include <lockstep/core/detail/prefetch.hpp>
#include <lockstep/flow/detail/memory.hpp>

namespace lockstep::detail {

template <class To, class From>
LOCKSTEP_INLINE To* moved(From* pointer, Index bytes) {
  using Byte = std::conditional_t<std::is_const_v<From>, const char, char>;
  return reinterpret_cast<To*>(reinterpret_cast<Byte*>(pointer) + bytes);
}

/// The slow way, which stays out of line to keep kernels small and quick to compile.
template <class Machine, class T>
[[gnu::noinline, gnu::pure]] typename Machine::Values load_some(const T* first, Index stride,
                                                                unsigned lanes) noexcept {
  return Machine::generate([&](int lane) {
    return (lanes >> lane & 1) != 0 ? *moved<const T>(first, lane * stride) : T{};
  });
}
template <class Machine, class T>
[[gnu::noinline]] void store_some(T* first, Index stride, unsigned lanes,
                                  typename Machine::Values values) noexcept {
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = lowest_bit(lanes);
    *moved<T>(first, lane * stride) = static_cast<T>(Machine::lane(values, lane));
  }
}

/// Entries at equal distances.
template <class T, class AnyGroup>
struct Strided {
  using Scalar = T;
  using Group = AnyGroup;
  static constexpr int width = Group::width;

  T* first;
  Index stride;  ///< in bytes

  [[nodiscard]] LOCKSTEP_INLINE T* of_lane(int lane) const {
    return moved<T>(first, lane * stride);
  }

  template <class Member>
  [[nodiscard]] LOCKSTEP_INLINE Strided<Member, Group> member(Index offset) const {
    return {moved<Member>(first, offset), stride};
  }

  /// For adjacent entries. A mesh has more streams, in shorter rows, than a core's prefetcher
  /// follows.
  LOCKSTEP_INLINE void prefetch() const { prefetch_ahead<width * sizeof(T)>(first, 768); }

  template <class Number>
  [[nodiscard]] LOCKSTEP_FLAT Number load() const {
    const unsigned lanes = live_bits<Group>();
    using Machine = typename Number::Machine;
    constexpr bool is_direct = std::is_same_v<const T, const typename Number::Scalar>;
    if constexpr (width == 1 || LOCKSTEP_GPU_PASS) {
      return lanes != 0 ? Number(*first) : Number(0);
    } else {
      if (stride == sizeof(T)) [[likely]] {
        prefetch();
        if constexpr (is_direct && has_masked_access<T, width>) {
          return Number::of(masked_load<std::remove_const_t<T>, width>(first, lanes));
        }
      }
      if (lanes != first_lanes(width)) [[unlikely]] {
        return Number::of(load_some<Machine>(first, stride, lanes));
      }
      if constexpr (is_direct) {
        if (stride == sizeof(T)) return Number::of(Machine::load(first));
      }
      return generate<Number>([&](int lane) { return *of_lane(lane); });
    }
  }

  template <class Number>
  LOCKSTEP_FLAT void store(const Number& number) const {
    using Machine = typename Number::Machine;
    constexpr bool is_direct = std::is_same_v<T, typename Number::Scalar>;
    const unsigned lanes = live_bits<Group>();
    if constexpr (width == 1 || LOCKSTEP_GPU_PASS) {
      if (lanes != 0) *first = static_cast<T>(lane_of(number, 0));
    } else {
      if constexpr (is_direct) {
        // Before AVX-512, a masked store can be ten times as slow as a whole one.
        if (stride == sizeof(T) && simd_bytes < 64 && lanes == first_lanes(width)) [[likely]] {
          return Machine::store(first, number.values);
        }
        if constexpr (has_masked_access<T, width>) {
          const auto write = [&] { masked_store<T, width>(first, lanes, number.values); };
          if (stride == sizeof(T)) return LiveLanes<Group>::keep_across(write);
        }
      }
      if (lanes != first_lanes(width)) [[unlikely]] {
        return LiveLanes<Group>::keep_across(
            [&] { store_some<Machine>(first, stride, lanes, number.values); });
      }
      LOCKSTEP_UNROLL
      for (int lane = 0; lane < width; ++lane) {
        *of_lane(lane) = static_cast<T>(lane_of(number, lane));
      }
    }
  }
};

/// Any entry in each lane. Those of the dead lanes can be read.
template <class T, class AnyGroup>
struct Scattered {
  using Scalar = T;
  using Group = AnyGroup;
  static constexpr int width = Group::width;

  T* entries[width];

  [[nodiscard]] LOCKSTEP_INLINE T* of_lane(int lane) const { return entries[lane]; }

  template <class Member>
  [[nodiscard]] LOCKSTEP_INLINE Scattered<Member, Group> member(Index offset) const {
    Scattered<Member, Group> result;
    LOCKSTEP_UNROLL
    for (int lane = 0; lane < width; ++lane) {
      result.entries[lane] = moved<Member>(entries[lane], offset);
    }
    return result;
  }

  template <class Number>
  [[nodiscard]] LOCKSTEP_FLAT Number load() const {
    return generate<Number>([&](int lane) { return *entries[lane]; });
  }

  template <class Number>
  LOCKSTEP_FLAT void store(const Number& number) const {
    for_each_lane<width>(live_bits<Group>(),
                         [&](int lane) { *entries[lane] = static_cast<T>(lane_of(number, lane)); });
  }
};

}  // namespace lockstep::detail
