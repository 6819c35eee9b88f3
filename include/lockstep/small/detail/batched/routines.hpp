#pragma once

// One system of a job, wherever its operands have been put.

#include <type_traits>

#include <lockstep/small/detail/banded.hpp>
#include <lockstep/small/detail/batched/job.hpp>
#include <lockstep/small/detail/cholesky.hpp>
#include <lockstep/small/detail/eigen.hpp>
#include <lockstep/small/detail/qr.hpp>

namespace lockstep::detail::small {

template <class Number, bool ByRows, class Step = Index>
struct System {
  using Numbers = Operand<Number, ByRows, 0, 0, Step>;
  using Ints = Operand<IntOf<Number>, ByRows, 0, 0, Step>;

  Numbers numbers[most_arguments];
  Ints ints;
  Numbers work;
  int rows;  ///< that the matrix really has
  int cols;
};

template <class T>
Matrix<T> matrix_of(const Operand<T, false>& a) {
  return {a.data, a.rows, a.cols, {a.row_step, a.col_step}};
}

template <class Workers, class A, class Pivots, class B>
LOCKSTEP_FLAT void solve(const Workers& workers, FactorForm form, const A& a, const Pivots& pivots,
                         const B& b) {
  const A transposed{a.data, a.rows, a.cols, a.col_step, a.row_step};  // one type for both
  if (form.is_lower_unit()) apply_pivots(workers, pivots, false, b);
  solve_lower(workers, a, {form.is_lower_unit(), form.conjugated}, b);
  solve_upper(workers, form.is_upper_transposed() ? transposed : a,
              {form.is_upper_unit(), form.is_upper_conjugated()}, b);
  if (form.is_upper_unit()) apply_pivots(workers, pivots, true, b);
}

/// Returns the status.
template <Routine Which, class Workers, class Number, bool ByRows, class Step>
LOCKSTEP_FLAT IntOf<Number> run(const Workers& workers, const Settings& settings,
                                const System<Number, ByRows, Step>& system) {
  const int m = system.rows;
  const int n = system.cols;
  const auto first_rows = [&](int argument, int rows) {
    return system.numbers[argument].leading(rows, system.numbers[argument].cols);
  };
  [[maybe_unused]] const auto a = system.numbers[0].leading(m, n);
  if constexpr (Which == Routine::getrf) {
    return getrf(workers, a, system.ints);
  } else if constexpr (Which == Routine::potrf) {
    return potrf(workers, a);
  } else if constexpr (Which == Routine::solve) {
    solve(workers, settings.form, a, system.ints, first_rows(1, n));
    return 0;
  } else if constexpr (Which == Routine::gels) {
    const auto fit =
        gels(workers, a, first_rows(1, m > n ? m : n), system.work, settings.tolerance);
    workers.once([&] { system.ints(0) = fit.rank; });
    workers.sync();
    return fit.status;
  } else if constexpr (Which == Routine::syev) {
    const auto values = system.work.part(3 * n, n);  // a team has its work in faster memory
    const auto status =
        syev(workers, settings.wants_vectors, settings.is_lower, a, values, system.work);
    copy(workers, first_rows(1, n), values);
    return status;
  } else {
    return gtsv(workers, system.numbers[0], first_rows(1, n), system.numbers[2], first_rows(3, n));
  }
}

template <Routine Which>
using RoutineIs = std::integral_constant<Routine, Which>;

/// Calls visit(RoutineIs<routine>{}).
template <class T, class Visit>
void visit_routine(Routine routine, const Visit& visit) {
  if (routine == Routine::getrf) visit(RoutineIs<Routine::getrf>{});
  if (routine == Routine::potrf) visit(RoutineIs<Routine::potrf>{});
  if (routine == Routine::solve) visit(RoutineIs<Routine::solve>{});
  if (routine == Routine::gtsv) visit(RoutineIs<Routine::gtsv>{});
  if constexpr (!is_complex<T>) {
    if (routine == Routine::gels) visit(RoutineIs<Routine::gels>{});
    if (routine == Routine::syev) visit(RoutineIs<Routine::syev>{});
  }
}

/// Where the copy of one system's operands lies, counted in numbers from its start.
struct Packing {
  struct Place {
    int offset;
    int rows;
    int cols;
    int row_step;
    int col_step;
  };

  Place numbers[most_arguments];
  Place work;
  int ints;
  int entries;  ///< in all; odd, so that neighbouring threads use different banks

  /// With rows or columns adjacent. Their pitch is odd too.
  template <class T>
  static Packing of(const Job<T>& job, bool by_rows) {
    Packing packing{};
    const auto place = [&](Index height, Index width) {
      const auto rows = static_cast<int>(height);
      const auto cols = static_cast<int>(width);
      const int pitch = (by_rows ? cols : rows) | 1;
      const Place own{packing.entries, rows, cols, by_rows ? pitch : 1, by_rows ? 1 : pitch};
      packing.entries += pitch * (by_rows ? rows : cols);
      return own;
    };
    for (int i = 0; i < most_arguments; ++i) {
      packing.numbers[i] = place(job.numbers[i].stored.rows, job.numbers[i].stored.cols);
    }
    packing.work = place(job.work(), 1);
    packing.ints = static_cast<int>(job.ints.stored.rows) | 1;
    packing.entries |= 1;
    return packing;
  }

  template <bool ByRows, class Number>
  [[nodiscard]] LOCKSTEP_FLAT System<Number, ByRows, int> system_at(Number* first,
                                                                    IntOf<Number>* own_ints,
                                                                    int rows, int cols) const {
    const auto at = [&](const Place& place) -> Operand<Number, ByRows, 0, 0, int> {
      return {first + place.offset, place.rows, place.cols, ByRows ? place.row_step : 1,
              ByRows ? 1 : place.col_step};
    };
    return {{at(numbers[0]), at(numbers[1]), at(numbers[2]), at(numbers[3])},
            {own_ints, ints, 1, 1, 1},
            at(work),
            rows,
            cols};
  }
};

/// A system where the caller has it.
template <bool ByRows, class T>
LOCKSTEP_FLAT System<T, ByRows> system_in_place(const Job<T>& job, Index matrix, T* work) {
  const auto at = [&]<class Entry>(const Argument<Entry>& argument) -> Operand<Entry, ByRows> {
    const Matrix<Entry> own = argument.stored[matrix];
    return {own.data, static_cast<int>(own.rows), static_cast<int>(own.cols), own.strides.row,
            own.strides.col};
  };
  return {{at(job.numbers[0]), at(job.numbers[1]), at(job.numbers[2]), at(job.numbers[3])},
          at(job.ints),
          {work, job.work(), 1, 1, 1},
          job.rows_of(matrix),
          job.cols_of(matrix)};
}

}  // namespace lockstep::detail::small
