#pragma once

// Small problems for every solver, on LAPACK's kinds of test matrix, and the verdicts on their
// results. The scalar type is a value here, so that this is compiled once.

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "support/batches.hpp"
#include "support/systems.hpp"

namespace lockstep::test {

/// With the slots that it uses besides A.
enum class Solver {
  lu,           ///< getrf, and getrs with op `letter`: B, ints
  gesv,         ///< B, ints
  inverse,      ///<
  determinant,  ///< the first entry of the vector
  trsm,         ///< lower from the left, or with `letter` U from the right, conjugated and unit: B
  cholesky,     ///< potrf and potrs on triangle `letter`: B
  gtsv,         ///< on the three diagonals of A: the vector, lower, upper, B
  gbsv,         ///< on the band of A: the other matrix, B
  gemv,         ///< vector = 2 A^T (first column of B) - vector
  geqrf,        ///< the vector
  geqp3,        ///< the vector, ints
  gels,         ///< B, and the rank as the first int
  syev,         ///< on triangle `letter`, or with N only the values: the vector
  svd,          ///< B as U, the vector, the other matrix as Vt; with `letter` N only the vector
  polar,        ///< B as R, the other matrix as S
};

enum Slot { of_a, of_b, of_vector, of_other, of_lower, of_upper, slots };

inline constexpr int band_below = 1;
inline constexpr int band_above = 2;

struct SmallCall {
  Solver solver;
  char letter = 'N';

  [[nodiscard]] bool takes_complex() const { return solver < Solver::geqrf; }
  [[nodiscard]] bool takes_rectangles() const {
    return !takes_complex() && solver != Solver::syev && solver != Solver::polar;
  }
};

/// All but polar, which needs static extents.
inline constexpr SmallCall every_call[] = {
    {Solver::lu, 'N'},       {Solver::lu, 'C'},   {Solver::gesv},      {Solver::inverse},
    {Solver::determinant},   {Solver::trsm, 'L'}, {Solver::trsm, 'U'}, {Solver::cholesky, 'L'},
    {Solver::cholesky, 'U'}, {Solver::gtsv},      {Solver::gbsv},      {Solver::gemv},
    {Solver::geqrf},         {Solver::geqp3},     {Solver::gels},      {Solver::syev, 'L'},
    {Solver::syev, 'U'},     {Solver::syev, 'N'}, {Solver::svd, 'V'},  {Solver::svd, 'N'}};

struct SmallSystem {
  std::array<Exact, slots> numbers;
  std::vector<int> ints;
  int status = -1;
};

struct SmallShape {
  Index rows;
  Index cols;
  Index sides;
};

/// A batch as a call sees it.
struct PlacedSystems {
  std::array<PlacedStack, slots> numbers;
  void* buffer;
  PlacedStack ints;
  PlacedStack status;
  PlacedStack sizes;  ///< rows and columns
  int* int_buffer;
};

struct SmallTrial {
  SmallCall call;
  perf::ScalarType type;
  SmallShape shape;
  Index count;
  StackLayouts layouts = StackLayouts::any;
  bool sizes_differ = false;
};

/// Runs `solve` on the device under test, and says what is wrong with the results, or nothing. The
/// systems go through all kinds, among them singular ones and NaN. `solve` waits for its work.
std::string fault_of(Random& random, const SmallTrial& trial,
                     const std::function<void(const PlacedSystems&)>& solve);

}  // namespace lockstep::test
