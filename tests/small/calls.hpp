#pragma once

// A user's calls in a kernel, on whatever holds the slots of one system.

#include <lockstep/dense/gemm_in_kernel.hpp>
#include <lockstep/small/banded.hpp>
#include <lockstep/small/cholesky.hpp>
#include <lockstep/small/eigen.hpp>
#include <lockstep/small/lu.hpp>
#include <lockstep/small/qr.hpp>
#include <lockstep/small/svd.hpp>
#include <lockstep/small/trsm.hpp>

#include "small/cases.hpp"

/// The thread's form of a routine, or the team's if there is a team.
#define LOCKSTEP_CALL(routine, letters, ...)                                   \
  [&] {                                                                        \
    if constexpr (sizeof...(Team) == 0)                                        \
      return routine##_in_thread LOCKSTEP_LETTERS letters(__VA_ARGS__);        \
    if constexpr (sizeof...(Team) == 1)                                        \
      return routine##_in_team LOCKSTEP_LETTERS letters(team..., __VA_ARGS__); \
  }()
#define LOCKSTEP_LETTERS(...) __VA_OPT__(<__VA_ARGS__>)

namespace lockstep::test {

template <class Int, class Slots, class... Team>
KOKKOS_FUNCTION Int call_for_any_numbers(const SmallCall& call, Slots& s, const Team&... team) {
  const bool is_upper = call.letter == 'U';
  Int status = 0;
  if (call.solver == Solver::lu) {
    status = LOCKSTEP_CALL(getrf, (), s.a, s.ints);
    if (call.letter == 'N') LOCKSTEP_CALL(getrs, (), s.a, s.ints, s.b);
    if (call.letter == 'C') LOCKSTEP_CALL(getrs, ('C'), s.a, s.ints, s.b);
  } else if (call.solver == Solver::gesv) {
    status = LOCKSTEP_CALL(gesv, (), s.a, s.b, s.ints);
  } else if (call.solver == Solver::inverse) {
    status = LOCKSTEP_CALL(inverse, (), s.a, s.ints);
  } else if (call.solver == Solver::determinant) {
    s.keep(LOCKSTEP_CALL(determinant, (), s.a, s.other), team...);
  } else if (call.solver == Solver::trsm) {
    if (!is_upper) status = LOCKSTEP_CALL(trsm, ('L', 'L'), 2, s.a, s.b);
    if (is_upper) status = LOCKSTEP_CALL(trsm, ('R', 'U', 'C', 'U'), 2, s.a, s.b);
  } else if (call.solver == Solver::cholesky) {
    if (!is_upper) status = LOCKSTEP_CALL(potrf, (), s.a);
    if (!is_upper) LOCKSTEP_CALL(potrs, (), s.a, s.b);
    if (is_upper) status = LOCKSTEP_CALL(potrf, ('U'), s.a);
    if (is_upper) LOCKSTEP_CALL(potrs, ('U'), s.a, s.b);
  } else if (call.solver == Solver::gtsv) {
    status = LOCKSTEP_CALL(gtsv, (), s.lower, s.vector, s.upper, s.b);
  } else if (call.solver == Solver::gbsv) {
    status = LOCKSTEP_CALL(gbsv, (), band_below, band_above, s.band(), s.b);
  } else {
    LOCKSTEP_CALL(gemv, ('T'), 2, s.a, s.first_column(), -1, s.vector);
  }
  return status;
}

template <class Int, class Slots, class... Team>
KOKKOS_FUNCTION Int call_for_real_numbers(const SmallCall& call, Slots& s, const Team&... team) {
  if (call.solver == Solver::geqrf) return LOCKSTEP_CALL(geqrf, (), s.a, s.vector);
  if (call.solver == Solver::geqp3) return LOCKSTEP_CALL(geqrf, (), s.a, s.vector, s.ints, s.work);
  if (call.solver == Solver::gels) {
    const auto fit = LOCKSTEP_CALL(gels, (), s.a, s.b, s.work);
    s.keep_rank(fit.rank, team...);
    return fit.status;
  }
  if (call.solver == Solver::syev) {
    if (call.letter == 'U') return LOCKSTEP_CALL(syev, ('V', 'U'), s.a, s.vector, s.work);
    if (call.letter == 'N') return LOCKSTEP_CALL(syev, ('N'), s.a, s.vector, s.work);
    return LOCKSTEP_CALL(syev, (), s.a, s.vector, s.work);
  }
  if (call.letter == 'N') return LOCKSTEP_CALL(svd, (), s.a, s.vector, s.other);
  return LOCKSTEP_CALL(svd, (), s.a, s.b, s.vector, s.other);
}

}  // namespace lockstep::test
