#pragma once

// A caller's integers have 32 or 64 bits, and the plain names do not say which.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail::blas {

/// Says why, and aborts, if the caller's other BLAS has integers of another size, or if the
/// addresses of this call's show that it has. `caller` is an address in its code.
void require_integers_of(std::size_t bytes, const void* caller,
                         std::initializer_list<const void*> integers);

/// Says once which library suits a caller whose arguments look like integers of so many bits.
void suggest_library_for(int bits);

/// The caller's IPIV. The solvers take 32 bits.
class PivotList {
 public:
  explicit PivotList(std::int32_t* pivots) : narrow_(pivots) {}
  explicit PivotList(std::int64_t* pivots) : wide_(pivots) {}

  /// Whether the first n are all from 1 to n. If they would be as integers of the other size, it
  /// suggests the other library.
  [[nodiscard]] bool are_rows_of(Index n) const;

  int* for_reading(Index count);

  /// deliver() must follow.
  int* for_writing(Index count);
  void deliver() const;

 private:
  std::int32_t* narrow_ = nullptr;
  std::int64_t* wide_ = nullptr;
  std::vector<int> copy_;
};

}  // namespace lockstep::detail::blas
