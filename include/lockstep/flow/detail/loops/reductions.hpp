#pragma once

// for_each's results on a CPU.

#include <type_traits>
#include <utility>
#include <vector>

#include <lockstep/flow/detail/memory.hpp>

namespace lockstep::detail {

/// As in Kokkos::parallel_reduce, a variable or a View of rank 0 gets a sum.
template <class Result>
auto reducer_for(Result& result) {
  if constexpr (requires { typename Result::reducer; }) {
    return result;
  } else if constexpr (ViewLike<std::remove_const_t<Result>>) {
    using Sum = Kokkos::Sum<typename Result::value_type, typename Result::memory_space>;
    static_assert(has_rank<std::remove_const_t<Result>, 0>,
                  "lockstep: the result of a reduction must be a View of rank 0");
    require_rank<0>(result);
    return Sum(typename Sum::result_view_type(result.data()));
  } else {
    return Kokkos::Sum<Result, Kokkos::HostSpace>(result);
  }
}

/// Kokkos takes no DynRankView as a result.
template <class Result>
decltype(auto) result_for_kokkos(Result& result) {
  if constexpr (has_dynamic_rank<std::remove_const_t<Result>>) return reducer_for(result);
  if constexpr (!has_dynamic_rank<std::remove_const_t<Result>>) return result;
}

template <class Result>
using ReducedType = typename decltype(reducer_for(std::declval<Result&>()))::value_type;

/// One stretch's share of a result. Lanes keep a number for each place in a row of 32 elements, so
/// the order of a sum does not depend on their width.
template <class Number, class Reducer>
class PartialResult {
  using T = typename Reducer::value_type;
  static constexpr int places = is_lanes<Number> ? 32 : 1;

 public:
  PartialResult(const Reducer& reducer, T& total) : reducer_(reducer), total_(total) {
    for (T& value : values_) reducer.init(value);
  }

  /// For the lanes that begin so far into a row.
  [[nodiscard]] LOCKSTEP_FLAT Like<Number, T> load([[maybe_unused]] Index offset) const {
    using Own = Like<Number, T>;
    if constexpr (is_lanes<Own>) return Own::of(Own::Machine::load(values_ + offset % places));
    if constexpr (!is_lanes<Own>) return values_[0];
  }

  template <class Condition>
  LOCKSTEP_FLAT void store([[maybe_unused]] Index offset, [[maybe_unused]] const Condition& present,
                           const Like<Number, T>& value) {
    using Own = Like<Number, T>;
    if constexpr (is_lanes<Own>) {
      Own::Machine::store(values_ + offset % places,
                          Own::blend(present, value, load(offset)).values);
    } else {
      values_[0] = value;
    }
  }

  void finish() const {
    T result = values_[0];
    for (int place = 1; place < places; ++place) reducer_.join(result, values_[place]);
    total_ = result;
  }

 private:
  const Reducer& reducer_;
  T& total_;
  T values_[places];
};

/// A result, and each stretch's share of it.
template <class Reducer>
struct SharedResult {
  using T = typename Reducer::value_type;
  static_assert(std::is_arithmetic_v<T> && sizeof(T) >= 4,
                "lockstep::for_each: a result must be a number of at least 32 bits");

  Reducer reducer;
  std::vector<T> of_stretches;

  explicit SharedResult(Reducer own) : reducer(std::move(own)) {}

  template <class Number>
  PartialResult<Number, Reducer> share_of(Index own) {
    return {reducer, of_stretches[own]};
  }

  void finish() const {
    T result;
    reducer.init(result);
    for (const T share : of_stretches) reducer.join(result, share);
    reducer.reference() = result;
  }
};

}  // namespace lockstep::detail
