#pragma once

// Wrong arguments, reported as the reference BLAS does. A position counts the arguments of the
// Fortran routine from 1.

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <string>

#include <lockstep/core/detail/index.hpp>

namespace lockstep::detail::blas {

struct Routine {
  const char* name;  ///< such as "cblas_dgemm"
  char type;         ///< s, d, c or z
  const char* stem;  ///< such as "GEMM"

  /// What the program's xerbla_ throws passes through, as it does in Octave.
  void refuse(int position, const std::string& cause) const;

  struct Bound {
    int position;
    const char* name;
    Index value;
    Index least;
    Index most = std::numeric_limits<Index>::max();
  };

  /// Refuses the first that is not met, and returns its position, or else 0.
  [[nodiscard]] int check(std::initializer_list<Bound> bounds) const;
};

/// For the leading dimension of a matrix. Only 32-bit integers that are read as 64 make one larger
/// than any address space.
inline Routine::Bound leading(int position, const char* name, Index value, Index rows, Index cols) {
  constexpr Index most_entries = Index{1} << 46;
  const Index most =
      std::max<Index>(most_entries / std::max<Index>(cols, 1), std::numeric_limits<int>::max());
  return {position, name, value, std::max<Index>(rows, 1), most};
}

}  // namespace lockstep::detail::blas
