#pragma once

// From the arguments of a call in a kernel to operands, and the checks on them.

#include <cstddef>
#include <type_traits>

#include <lockstep/dense/detail/view_adapter.hpp>
#include <lockstep/small/detail/steps.hpp>
#include <lockstep/small/detail/team.hpp>

namespace lockstep::detail::small {

template <class Array>
struct Leading {
  Array& array;
  int rows;
  int cols;
};

/// What the type of an argument tells. `rows` and `cols` are its room, or 0 where that is unknown.
template <class Argument>
struct Form {
  using Entry = Argument;
  static constexpr int rank = 0;
  static constexpr int rows = 1;
  static constexpr int cols = 1;
};

template <class Argument>
using FormOf = Form<std::remove_cvref_t<Argument>>;

template <class Element, std::size_t Length>
struct Form<Element[Length]> {
  using Entry = typename Form<Element>::Entry;
  static constexpr int rank = Form<Element>::rank + 1;
  static constexpr int rows = Length;
  static constexpr int cols = Form<Element>::rows;
  static constexpr bool is_full = true;
};

template <class Element, std::size_t Length>
struct Form<Kokkos::Array<Element, Length>> : Form<Element[Length]> {};

template <class Array>
struct Form<Leading<Array>> : FormOf<Array> {
  static constexpr bool is_full = false;
};

template <ViewLike View>
struct Form<View> {
  LOCKSTEP_INLINE static constexpr int room(int dimension) {
    if constexpr (has_dynamic_rank<View>) {
      return 0;
    } else {
      return dimension < rank_of<View> ? static_cast<int>(View::static_extent(dimension)) : 1;
    }
  }
  using Entry = typename View::non_const_value_type;
  static constexpr int rank = has_rank<View, 2> ? 2 : has_rank<View, 1> ? 1 : 0;
  static constexpr int rows = room(0);
  static constexpr int cols = room(1);
  static constexpr bool is_full = true;
};

/// The caller's type of number, and the one that the algorithms use for it.
template <class Argument>
using EntryOf = typename FormOf<Argument>::Entry;
template <class Argument>
using NumberOf = EngineScalarOf<EntryOf<Argument>>;

template <class Argument>
LOCKSTEP_INLINE NumberOf<Argument> number_for(const EntryOf<Argument>& value) {
  return *reinterpret_cast<const NumberOf<Argument>*>(&value);
}

/// Extents that are fixed at compile time, or else 0.
template <class Argument, char Letter = 'N'>
inline constexpr int fixed_rows = !FormOf<Argument>::is_full ? 0
                                  : Letter == 'N'            ? FormOf<Argument>::rows
                                                             : FormOf<Argument>::cols;
template <class Argument, char Letter = 'N'>
inline constexpr int fixed_cols = fixed_rows < Argument,
                     Letter == 'N' ? 'T' : 'N' > ;

template <int X, int Y>
inline constexpr bool may_agree = X == 0 || Y == 0 || X == Y;

template <class A>
inline constexpr bool may_be_square = may_agree<fixed_rows<A>, fixed_cols<A>>;

template <class A, class... Others>
inline constexpr bool have_same_rows = (may_agree<fixed_rows<A>, fixed_rows<Others>> && ...);

template <class A, class... Others>
inline constexpr bool have_same_numbers = (std::is_same_v<NumberOf<A>, NumberOf<Others>> && ...);

template <class A, class Pivots>
inline constexpr bool holds_ints_for = std::is_same_v<EntryOf<Pivots>, IntOf<NumberOf<A>>>;

template <class A>
inline constexpr bool is_real = std::numeric_limits<EntryOf<A>>::is_iec559;

template <char Letter, char... Choices>
inline constexpr bool is_one_of = ((Letter == Choices) || ...);

/// A template, so that nvcc can parse it with a Kokkos whose abort is only for the host.
template <class Char>
LOCKSTEP_INLINE void require(bool holds, const Char* message) {
  if (!holds) Kokkos::abort(message);
}

template <class T, class Argument>
LOCKSTEP_INLINE auto operand_with(Argument& argument) {
  using Own = FormOf<Argument>;
  static_assert(Own::rank == 1 || Own::rank == 2,
                "lockstep: a solver in a kernel takes Views and local arrays of rank 1 or 2");
  if constexpr (ViewLike<std::remove_const_t<Argument>>) {
    static_assert(std::is_const_v<T> || is_writable<Argument>,
                  "lockstep: what a call in a kernel overwrites must not be a View of const");
    require(count_dimensions(argument) <= 2, "lockstep: a DynRankView must have rank 1 or 2 here");
    constexpr bool by_rows = !std::is_same_v<typename Argument::array_layout, Kokkos::LayoutLeft>;
    return Operand<T, by_rows, Own::rows, Own::cols>{
        reinterpret_cast<T*>(argument.data()), static_cast<int>(extent_in(argument, 0)),
        static_cast<int>(extent_in(argument, 1)), stride_in(argument, 0), stride_in(argument, 1)};
  } else if constexpr (Own::is_full) {
    static_assert(std::is_const_v<T> || !std::is_const_v<Argument>,
                  "lockstep: what a call in a kernel overwrites must not be a const array");
    return Operand<T, true, Own::rows, Own::cols, int>{reinterpret_cast<T*>(&argument), Own::rows,
                                                       Own::cols, Own::cols, 1};
  } else {
    require(argument.rows >= 0 && argument.rows <= Own::rows && argument.cols >= 0 &&
                argument.cols <= Own::cols,
            "lockstep::leading: the extents must lie within the array");
    return operand_with<T>(argument.array).leading(argument.rows, argument.cols);
  }
}

/// An operand that is written, or only read. A thread unrolls its loops up to this order.
template <int Order = most_unrolled, class Workers, class Argument>
LOCKSTEP_INLINE auto to_write(const Workers& /*workers*/, Argument& argument) {
  return operand_with<NumberOf<Argument>>(argument)
      .template unrolled_to<Workers::is_alone ? Order : 0>();
}
template <int Order = most_unrolled, class Workers, class Argument>
LOCKSTEP_INLINE auto to_read(const Workers& /*workers*/, Argument& argument) {
  return operand_with<const NumberOf<Argument>>(argument)
      .template unrolled_to<Workers::is_alone ? Order : 0>();
}

template <bool Transposes, class A>
LOCKSTEP_INLINE auto transposed_if(const A& a) {
  if constexpr (Transposes) return a.transposed();
  if constexpr (!Transposes) return a;
}

/// Whether an operand is a vector with room for so many numbers.
template <class Vector>
LOCKSTEP_INLINE bool has_room(const Vector& vector, int count) {
  return vector.cols == 1 && vector.rows >= count;
}

template <class A, class Matrix>
LOCKSTEP_INLINE void check_square(const Matrix& a) {
  static_assert(may_be_square<A>, "lockstep: this solver needs a square A");
  require(a.rows == a.cols, "lockstep: this solver needs a square A");
}

template <class A, class B, class Matrix, class Sides>
LOCKSTEP_INLINE void check_system(const Matrix& a, const Sides& b) {
  check_square<A>(a);
  static_assert(have_same_numbers<A, B>, "lockstep: a solver's arguments must hold one type");
  static_assert(have_same_rows<A, B>, "lockstep: a solver's arguments need as many rows as A");
  require(a.rows == b.rows, "lockstep: a solver's arguments need as many rows as A");
}

template <class A, class Workers, class Work>
LOCKSTEP_INLINE auto work_for(const Workers& workers, Work& work, int count, const char* message) {
  static_assert(have_same_numbers<A, Work>, "lockstep: work must hold the numbers of A");
  const auto room = to_write<0>(workers, work);
  require(has_room(room, count), message);
  return room;
}

/// A copy of A in the corner of `work`.
template <int Order, class Workers, class A, class Work>
LOCKSTEP_FLAT auto copied(const Workers& workers, const A& a, Work& work) {
  static_assert(have_same_numbers<A, Work>, "lockstep: work must hold the numbers of A");
  const auto from = to_read<Order>(workers, a);
  const auto room = to_write<Order>(workers, work);
  require(room.rows >= from.rows && room.cols >= from.cols,
          "lockstep: work must be a matrix of at least A's size");
  return copy(workers, room.leading(from.rows, from.cols), from);
}

/// The room of an argument, for a local array in place of `work`.
template <class Argument>
struct Room : FormOf<Argument> {
  static_assert(FormOf<Argument>::rows > 0 && FormOf<Argument>::cols > 0,
                "lockstep: this call needs its last argument, as A's extents are not static");
};

}  // namespace lockstep::detail::small
