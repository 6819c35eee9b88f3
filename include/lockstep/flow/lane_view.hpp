#pragma once

// Memory that takes the indices of for_each and for_lanes, and those computed from data. With plain
// indices, all of it is the plain access.

#include <cstddef>
#include <type_traits>

#include <lockstep/flow/detail/views/indexing.hpp>

namespace lockstep {

namespace detail {

template <class T>
struct Pointer {
  T* data = nullptr;

  Pointer() = default;
  LOCKSTEP_INLINE explicit Pointer(T* first) : data(first) {}

  LOCKSTEP_INLINE T& operator()(Index i) const { return data[i]; }
};

struct NoMember {};

template <class Target, class Value, class Update>
LOCKSTEP_FLAT void update_atomically(Target& target, const Value& value, const Update& update) {
  if constexpr (Varying<std::remove_const_t<Target>>) {
    target.update(value, update);
  } else if constexpr (Varying<Value>) {
    const Strided<Target, typename Value::Group> same{&target, 0};
    InMemory<decltype(same)>{same}.template update_each<Common<Value>>(
        [&](Target* to, int lane) { update(to, lane_of(value, lane)); });
  } else {
    update(&target, value);
  }
}

template <class Source>
using SourceOf =
    std::conditional_t<std::is_pointer_v<Source>, Pointer<std::remove_pointer_t<Source>>, Source>;

}  // namespace detail

/// A View, a pointer, or anything whose operator() returns a reference that moves by equal steps
/// with each index. If `IsConst`, its entries are read as plain values of the kernel's number
/// types.
template <class View, bool IsConst = false, class Member = detail::NoMember>
class LaneView : public detail::SourceOf<View> {
  using Source = detail::SourceOf<View>;

 public:
  LaneView() = default;
  LOCKSTEP_INLINE LaneView(const View& view, Member member = {}) : Source(view), member_(member) {}

  template <class... Indices>
  LOCKSTEP_FLAT decltype(auto) operator()(Indices... indices) const {
    const Source& view = *this;
    const auto at = [&](const auto&... plain) -> decltype(auto) {
      if constexpr (std::is_empty_v<Member>) return view(plain...);
      if constexpr (!std::is_empty_v<Member>) return view(plain...).*member_;
    };
    if constexpr ((detail::Varying<Indices> || ...)) {
      return detail::entry_at<IsConst>(view, at, indices...);
    } else if constexpr (IsConst) {
      return static_cast<const std::remove_reference_t<decltype(at(indices...))>&>(at(indices...));
    } else {
      return at(indices...);
    }
  }

  template <class Int>
  LOCKSTEP_FLAT decltype(auto) operator[](Int index) const {
    return (*this)(index);
  }

 private:
  Member member_{};
};

template <class View>
using ConstLaneView = LaneView<View, true>;

/// A View or a pointer as a LaneView. With a pointer to a member, it is one of that member of each
/// struct.
template <class Source, class Member = detail::NoMember>
LOCKSTEP_INLINE auto lanes(const Source& source, Member member = {}) {
  return LaneView<Source, false, Member>(source, member);
}

/// The same, for reading only.
template <class Source, class Member = detail::NoMember>
LOCKSTEP_INLINE auto const_lanes(const Source& source, Member member = {}) {
  return LaneView<Source, true, Member>(source, member);
}

/// array[index], for a C array or a Kokkos::Array of numbers.
template <class Array, class Int>
LOCKSTEP_FLAT decltype(auto) at(Array& array, Int index) {
  using namespace detail;
  if constexpr (PlainNumber<Int>) {
    return array[index];
  } else {
    using Held = std::remove_cvref_t<decltype(array[0])>;
    using Number = detail::Like<Int, typename OperandTraits<Held>::Scalar>;
    Number value = array[0];
    for (std::size_t n = 1; n < length_of<Array>; ++n) {
      overwrite(value, Number::blend(index == static_cast<int>(n), array[n], value));
    }
    if constexpr (is_lanes<Held> && !std::is_const_v<Array>) {
      using Result = const LaneReference<Number, InArray<Array, Common<Int>>>;
      return Result(value, {&array, index});
    } else {
      return Number(value);
    }
  }
}

// Atomic updates of a LaneView's entry, once for each element that reaches them.
#define LOCKSTEP_ATOMIC(name, function)                                  \
  template <class Entry, class Value>                                    \
  LOCKSTEP_FLAT void name(Entry&& entry, Value value) {                  \
    detail::update_atomically(entry, value, []<class T>(T* to, auto x) { \
      static_cast<void>(Kokkos::function(to, static_cast<T>(x)));        \
    });                                                                  \
  }
LOCKSTEP_ATOMIC(atomic_add, atomic_add)
LOCKSTEP_ATOMIC(atomic_min, atomic_fetch_min)
LOCKSTEP_ATOMIC(atomic_max, atomic_fetch_max)
#undef LOCKSTEP_ATOMIC

}  // namespace lockstep
