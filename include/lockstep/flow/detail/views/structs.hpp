#pragma once

// A View's structs and arrays, as structs and arrays of lanes.

#include <cstddef>
#include <type_traits>

#include <lockstep/core/detail/transpose.hpp>
#include <lockstep/flow/detail/members.hpp>
#include <lockstep/flow/detail/views/addresses.hpp>

namespace lockstep::detail {

/// A struct or an array of T, as one of lanes.
template <class T, class Group>
struct InLanes {
  static_assert(
      !std::is_same_v<T, T>,
      "lockstep::lanes: a View must hold numbers, enums, Kokkos::Arrays, or a struct template "
      "of one number type; for another struct, name a member: lanes(view, &Cell::rho)");
};
template <PlainNumber T, class Group>
struct InLanes<T, Group> {
  using Scalar = T;
  using type = Lanes<Promoted<T>, Group>;
};
template <template <class> class Struct, class T, class Group>
struct InLanes<Struct<T>, Group> : InLanes<T, Group> {
  using type = Struct<typename InLanes<T, Group>::type>;
};
template <class T, std::size_t N, class Group>
struct InLanes<Kokkos::Array<T, N>, Group> : InLanes<T, Group> {
  using type = Kokkos::Array<typename InLanes<T, Group>::type, N>;
};

/// Calls visit(number, its addresses) for each number of a struct.
template <class Whole, class Addresses, class Visit>
LOCKSTEP_FLAT void for_each_member(Whole& whole, const Addresses& addresses, const Visit& visit) {
  using Struct = typename Addresses::Scalar;
  const auto* const start = reinterpret_cast<const char*>(addresses.of_lane(0));
  const auto locate = [&]<class Member>(auto, auto& number, Member& plain) {
    static_assert(Varying<std::remove_cvref_t<decltype(number)>>,
                  "lockstep::lanes: a struct's members must be of its number type, or of "
                  "lockstep::Like<Real, int> and the like");
    visit(number, addresses.template member<Member>(reinterpret_cast<const char*>(&plain) - start));
  };
  for_each_number(locate, whole, static_cast<Struct&>(*addresses.of_lane(0)));
}

/// Whether a struct holds only numbers of type T.
template <class T, class Struct, std::size_t I = 0>
constexpr bool is_made_of() {
  if constexpr (is_number<Struct>) {
    return std::is_same_v<Struct, T>;
  } else if constexpr (I < member_count<Struct>) {
    using Member = std::remove_cvref_t<decltype(member<I>(std::declval<Struct&>()))>;
    return is_made_of<T, Member>() && is_made_of<T, Struct, I + 1>();
  } else {
    return true;
  }
}

template <class Addresses>
struct WholeStructs {
  static constexpr bool can_transpose = false;
};

/// Adjacent structs whose lanes are all live, which is the usual case.
template <class Struct, class Group>
struct WholeStructs<Strided<Struct, Group>> {
  using Plain = std::remove_const_t<Struct>;
  using T = typename InLanes<Plain, Group>::Scalar;
  static constexpr int members = number_count<Plain>;
  static constexpr bool can_transpose = !LOCKSTEP_GPU_PASS && Group::width >= 4 && sizeof(T) >= 4 &&
                                        members > 1 && is_made_of<T, Plain>() &&
                                        sizeof(Plain) == members * sizeof(T);

  LOCKSTEP_INLINE static bool are_at(const Strided<Struct, Group>& addresses) {
    return addresses.stride == sizeof(Struct) && live_bits<Group>() == first_lanes(Group::width);
  }

  template <class Whole>
  LOCKSTEP_FLAT static void load(Struct* first, Whole& whole) {
    typename Lanes<T, Group>::Values values[members];
    load_members<T, Group::width>(reinterpret_cast<const T*>(first), values);
    for_each_number([&](auto at, auto& number) { number.values = values[at.value]; }, whole);
  }

  template <class Whole>
  LOCKSTEP_FLAT static void store(Struct* first, const Whole& whole) {
    typename Lanes<T, Group>::Values values[members];
    for_each_number([&](auto at, const auto& number) { values[at.value] = number.values; }, whole);
    store_members<T, Group::width>(reinterpret_cast<T*>(first), values);
  }
};

template <class Group, class Addresses>
LOCKSTEP_FLAT auto load_entry(const Addresses& addresses) {
  using Value = typename InLanes<std::remove_const_t<typename Addresses::Scalar>, Group>::type;
  if constexpr (is_lanes<Value>) {
    return addresses.template load<Value>();
  } else {
    Value whole;
    if constexpr (WholeStructs<Addresses>::can_transpose) {
      if (WholeStructs<Addresses>::are_at(addresses)) [[likely]] {
        WholeStructs<Addresses>::load(addresses.first, whole);
        return whole;
      }
    }
    for_each_member(whole, addresses, [](auto& number, const auto& own) {
      overwrite(number, as_argument<typename std::remove_cvref_t<decltype(own)>::Scalar>(
                            load_entry<Group>(own)));
    });
    return whole;
  }
}

template <class Whole, class Addresses>
LOCKSTEP_FLAT void store_struct(const Addresses& addresses, const Whole& whole) {
  if constexpr (WholeStructs<Addresses>::can_transpose) {
    if (WholeStructs<Addresses>::are_at(addresses)) [[likely]] {
      return WholeStructs<Addresses>::store(addresses.first, whole);
    }
  }
  for_each_member(whole, addresses,
                  [](const auto& number, const auto& own) { own.store(+number); });
}

}  // namespace lockstep::detail
