#pragma once

// A batched call of any solver, with its Views reduced to pointers and strides. One description
// serves all of them, so that each way of moving a batch exists once.

#include <lockstep/dense/detail/contract/batch_solvers.hpp>

namespace lockstep::detail::small {

using batched::FactorForm;
using batched::Stored;

/// With the order of their numbers.
enum class Routine {
  getrf,  ///< A; the ints are the pivots
  potrf,  ///< A
  solve,  ///< the factors and B; the ints are the pivots, if there are any
  gels,   ///< A and B; the int is the rank
  syev,   ///< A and the eigenvalues
  gtsv,   ///< the three diagonals and B
};

/// Whether it has a form whose work is mostly in products.
constexpr bool is_blocked(Routine routine) {
  return routine == Routine::getrf || routine == Routine::potrf || routine == Routine::solve;
}

template <class T>
struct Argument {
  Stored<T> stored = {};
  bool is_read = false;
  bool is_written = false;
  bool is_lower = false;  ///< nothing above the diagonal is touched
};

struct Settings {
  FactorForm form = {};
  bool wants_vectors = false;
  bool is_lower = true;  ///< the triangle that syev reads
  double tolerance = 0;
};

inline constexpr int most_arguments = 4;

template <class T>
struct Job {
  Routine routine;
  Argument<T> numbers[most_arguments];
  Argument<int> ints = {};
  Stored<int> status = {};       ///< null for none
  Stored<const int> sizes = {};  ///< each matrix's rows and then its columns, or null for A's own
  Settings settings = {};
  const char* name = "";  ///< of the public call

  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return numbers[0].stored.count; }
  [[nodiscard]] LOCKSTEP_INLINE const Stored<T>& a() const { return numbers[0].stored; }

  /// Of A, or of the tridiagonal matrix.
  [[nodiscard]] LOCKSTEP_INLINE int rows() const {
    return static_cast<int>(numbers[routine == Routine::gtsv ? 1 : 0].stored.rows);
  }
  [[nodiscard]] LOCKSTEP_INLINE int cols() const {
    return routine == Routine::gtsv ? rows() : static_cast<int>(a().cols);
  }
  [[nodiscard]] LOCKSTEP_INLINE int rows_of(Index matrix) const {
    return sizes.data == nullptr ? rows() : sizes[matrix](0, 0);
  }
  [[nodiscard]] LOCKSTEP_INLINE int cols_of(Index matrix) const {
    return sizes.data == nullptr ? cols() : sizes[matrix](sizes.rows - 1, 0);
  }

  /// The numbers that a routine needs for each matrix, besides its arguments.
  [[nodiscard]] LOCKSTEP_INLINE int work() const {
    return cols() * (routine == Routine::syev ? 4 : routine == Routine::gels ? 2 : 0);
  }
};

/// A call's arguments, before they are checked. Those that it does not have are null.
template <class T>
struct Arguments {
  Stored<T> numbers[most_arguments];
  Stored<int> ints = {};
  Stored<int> info = {};
  Stored<const int> sizes = {};  ///< with a count of -1 for none
};

/// Each throws Error for any argument that is wrong.
template <class T>
struct Jobs {
  static Job<T> getrf(const Arguments<T>& given);
  static Job<T> getrs(const char* trans, const Arguments<T>& given);
  static Job<T> potrf(const char* uplo, const Arguments<T>& given);
  static Job<T> potrs(const char* uplo, const Arguments<T>& given);
  static Job<T> gels(double tolerance, const Arguments<T>& given);
  static Job<T> syev(const char* jobz, const char* uplo, const Arguments<T>& given);
  static Job<T> gtsv(const Arguments<T>& given);

  /// A getrf, and the getrs that follows it.
  struct Pair {
    Job<T> factor;
    Job<T> solve;
  };
  static Pair gesv(const Arguments<T>& given);
};

}  // namespace lockstep::detail::small
