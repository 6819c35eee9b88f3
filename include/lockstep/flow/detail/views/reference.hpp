#pragma once

// What indexing gives in lanes, in place of a reference.
//
// It is returned const, and only a const one writes to its place. So `u(i) = x` and an assignment
// through `auto& r = u(i)` store, while `auto x = u(i)` is a variable of its own, as in C++.

#include <cstddef>
#include <limits>
#include <type_traits>

#include <lockstep/flow/detail/expression.hpp>
#include <lockstep/flow/detail/views/structs.hpp>

namespace lockstep::detail {

/// A reference is const, and still changes when it is written.
template <class Number>
LOCKSTEP_INLINE void overwrite_const(const Number& to, const Number& from) {
  if constexpr (is_mask<Number>) to.truths = from.truths;
  if constexpr (!is_mask<Number>) to.values = from.values;
}

template <class Group>
LOCKSTEP_FLAT void require_loop() {
  static_assert(Group::purpose == Purpose::loop,
                "lockstep: transform may run a kernel twice, so write to a View with flow.store");
}

/// Stores in a View, for the live lanes.
template <class Addresses>
struct InMemory {
  using Scalar = typename Addresses::Scalar;
  Addresses addresses;

  template <class Number>
  LOCKSTEP_FLAT void store(const Number& number) const {
    require_loop<typename Number::Group>();
    addresses.store(number);
  }

  /// Calls update(address, lane) for one live lane after another.
  template <class Number, class Update>
  LOCKSTEP_FLAT void update_each(const Update& update) const {
    require_loop<typename Number::Group>();
    for_each_lane<Number::width>(live_bits<typename Number::Group>(),
                                 [&](int lane) { update(addresses.of_lane(lane), lane); });
  }
};

template <class Place>
inline constexpr bool may_collide = false;
template <class T, class Group>
inline constexpr bool may_collide<InMemory<Scattered<T, Group>>> = true;

template <class Number, class Place>
class LaneReference : public Number {
 public:
  using StandsFor = Number;

  // NOLINTNEXTLINE(modernize-pass-by-value)
  LOCKSTEP_FLAT LaneReference(const Number& value, const Place& place)
      : Number(value), place_(place), has_place_(true) {}

  // A helper may have deduced this as its number type.
  LaneReference() = default;
  ~LaneReference() = default;
  LOCKSTEP_FLAT LaneReference(const LaneReference& other) : Number(other) {}
  template <class Value>
    requires(!std::is_same_v<Value, LaneReference> && std::is_convertible_v<Value, Number>)
  LOCKSTEP_FLAT LaneReference(Value value) : Number(value) {}

  // NOLINTBEGIN(misc-unconventional-assign-operator, *-self-assignment)
  LOCKSTEP_FLAT LaneReference& operator=(const LaneReference& other) & {
    return *this = Number(other);
  }
  template <class Value>
  LOCKSTEP_FLAT LaneReference& operator=(Value value) & {
    Number::operator=(converted(value));
    return *this;
  }
  template <class Value>
  LOCKSTEP_FLAT const LaneReference& operator=(Value value) const& {
    const Number number = converted(value);
    if (has_place_) place_.store(number);
    Number now = *this;
    overwrite_const<Number>(*this, now = number);
    return *this;
  }
  // NOLINTEND(misc-unconventional-assign-operator, *-self-assignment)

  // Lanes that have one entry in common update it in turn, as a plain loop would.
  // clang-format off
#define LOCKSTEP_COMPOUND(sign)                                                                       \
  template <class B> LOCKSTEP_FLAT LaneReference& operator sign##=(B b) & { return *this = *this sign b; } \
  template <class B> LOCKSTEP_FLAT const LaneReference& operator sign##=(B b) const& {                 \
    if constexpr (!may_collide<Place>) return *this = *this sign b;                                   \
    if constexpr (may_collide<Place>) return update(b, [](auto* to, auto x) { *to sign##= x; });      \
  }
  LOCKSTEP_COMPOUND(+) LOCKSTEP_COMPOUND(-) LOCKSTEP_COMPOUND(*) LOCKSTEP_COMPOUND(/) LOCKSTEP_COMPOUND(%)
  LOCKSTEP_COMPOUND(&) LOCKSTEP_COMPOUND(|) LOCKSTEP_COMPOUND(^) LOCKSTEP_COMPOUND(<<) LOCKSTEP_COMPOUND(>>)
#undef LOCKSTEP_COMPOUND
  using Number::operator++, Number::operator--;
  LOCKSTEP_FLAT const LaneReference& operator++() const& { return *this += 1; }
  LOCKSTEP_FLAT const LaneReference& operator--() const& { return *this -= 1; }
  LOCKSTEP_FLAT Number operator++(int) const& { return step_once(1); }
  LOCKSTEP_FLAT Number operator--(int) const& { return step_once(-1); }
  // clang-format on

  /// Calls change(address, value) for one live lane after another.
  template <class Value, class Change>
  LOCKSTEP_FLAT const LaneReference& update(const Value& value,
                                            const Change& change) const {  // NOLINT(*-nodiscard)
    const auto number = expression_value(value);
    place_.template update_each<Number>(
        [&](auto* to, int lane) { change(to, lane_of(number, lane)); });
    this->values = place_.addresses.template load<Number>().values;
    return *this;
  }

 private:
  LOCKSTEP_FLAT Number step_once(int step) const {  // NOLINT(modernize-use-nodiscard)
    const Number before = *this;
    *this += step;
    return before;
  }

  /// As to the entry's own type, which may be narrower than the lanes.
  template <class Value>
  LOCKSTEP_FLAT static Number converted(const Value& value) {
    using Scalar = Underlying<typename Place::Scalar>;
    constexpr int spare_bits = 8 * (sizeof(typename Number::Scalar) - sizeof(Scalar));
    if constexpr (std::is_same_v<Scalar, bool>) {
      return as_condition(expression_value(value));
    } else if constexpr (spare_bits > 0) {
      using Word = Like<Number, std::conditional_t<std::is_signed_v<Scalar>, int, unsigned>>;
      return Word(Like<Number, unsigned>(Number(value)) << spare_bits) >> spare_bits;
    } else {
      return Number(value);
    }
  }

  Place place_{};
  bool has_place_ = false;
};

/// Its members are const, so it can only be assigned whole.
template <class Struct, class Addresses>
struct StructReference : Struct {
  using StandsFor = Struct;
  Addresses lockstep_addresses;

  LOCKSTEP_FLAT StructReference(const Struct& value, const Addresses& addresses)
      : Struct(value), lockstep_addresses(addresses) {}
  StructReference(const StructReference&) = default;
  ~StructReference() = default;

  // NOLINTBEGIN(misc-unconventional-assign-operator)
  LOCKSTEP_FLAT void operator=(const StructReference& value) & { Struct::operator=(value); }
  LOCKSTEP_FLAT void operator=(const Struct& value) & { Struct::operator=(value); }
  LOCKSTEP_FLAT void operator=(const Struct& value) const& {
    require_loop<typename Addresses::Group>();
    store_struct(lockstep_addresses, value);
    const auto keep = []<class Number>(auto, const Number& own, const Number& number) {
      Number now = own;
      overwrite_const(own, now = number);
    };
    for_each_number(keep, static_cast<const Struct&>(*this), value);
  }
  // NOLINTEND(misc-unconventional-assign-operator)
};

}  // namespace lockstep::detail

template <class Number, class Place>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows this one
struct std::numeric_limits<lockstep::detail::LaneReference<Number, Place>>
    : std::numeric_limits<Number> {};
