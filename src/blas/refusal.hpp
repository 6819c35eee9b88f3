#pragma once

// Wrong arguments, reported as the reference BLAS does. A position counts the arguments of the
// Fortran routine from 1.

#include <algorithm>
#include <initializer_list>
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
  };

  /// Refuses the first that is not met, and returns its position, or else 0.
  [[nodiscard]] int check(std::initializer_list<Bound> bounds) const;
};

/// The least leading dimension.
inline Index at_least_one(Index rows) { return std::max<Index>(rows, 1); }

}  // namespace lockstep::detail::blas
