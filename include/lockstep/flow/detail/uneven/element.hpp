#pragma once

// An element of run_until_done between its start and its end.

#include <cstddef>
#include <new>

#include <lockstep/core/detail/kokkos.hpp>

namespace lockstep::detail {

template <class State>
struct Element {
  State state;
  Index number;  ///< of the element that was started, which its descendants share
  Index steps_left;
};

/// Room for a T, which need have no default constructor and no assignment.
template <class T>
union Uninitialised {
  T value;

  LOCKSTEP_INLINE Uninitialised() {}  // NOLINT(*-use-equals-default, *-member-init)
  LOCKSTEP_INLINE void put(const T& other) { ::new (static_cast<void*>(&value)) T(other); }
};

/// A list that many threads append to. It counts what it has no room for.
template <class T>
struct Bank {
  Uninitialised<T>* slots = nullptr;
  Index capacity = 0;
  Index* count = nullptr;

  LOCKSTEP_INLINE void add(const T& value) const {
    const Index at = Kokkos::atomic_fetch_add(count, Index{1});
    if (at < capacity) slots[at].put(value);
  }
};

}  // namespace lockstep::detail
