// Column pivoting passes over the whole matrix for each column. So a tall matrix that outgrows the
// cache gets the blocked QR first, and only its R is pivoted, if the rank is in doubt.

#include "small/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <lockstep/core/detail/quiet_arithmetic.hpp>

#include "dense/factor/qr.hpp"
#include "small/in_lanes.hpp"

namespace lockstep::detail::small {
namespace {

template <class T>
T greatest_of(const Operand<T, false>& x) {
  // The sizes' bits have the same order, with NaN on top, and their maximum needs no branch.
  BitsOf<T> bits = 0;
  each_entry(Alone{}, x,
             [&](int i, int j) { bits = std::max(bits, bit_cast<BitsOf<T>>(std::abs(x(i, j)))); });
  return bit_cast<T>(bits);
}

/// Whether products of a few such numbers stay in range. The pivoted form scales those that do not.
template <class T>
bool is_moderate(T size) {
  if (size == 0) return true;
  return std::isnormal(size) &&
         std::abs(std::ilogb(size)) < std::numeric_limits<T>::max_exponent / 4;
}

/// Whether the least singular value is above `floor`, by inverse iteration on `x`. As in LAPACK's
/// gelsy this is an estimate, so the caller leaves a margin.
template <class T>
[[gnu::noinline]] bool is_well_above(Context<T> context, const Matrix<const T>& r, T floor,
                                     const Matrix<T>& x) {
  constexpr int solves = 4;
  context.queue.threads = 1;
  std::minstd_rand random;  // NOLINT(cert-*, bugprone-random-generator-seed): bits must repeat
  for (Index i = 0; i < r.rows; ++i) {
    if (std::abs(r(i, i)) <= floor) return false;
    x(i, 0) = static_cast<T>(std::ldexp(random(), -30) - 1);
  }
  const Span<0> rows{0, static_cast<int>(r.rows)};
  const auto entry = [&](int i) { return x(i, 0); };
  T length = std::sqrt(dot(rows, entry, entry));
  for (int solve = 0; solve < solves; ++solve) {
    ascend(rows, [&](int i) { x(i, 0) *= floor / length; });
    trsm<T>(context, under<T>(solve % 2 == 0 ? Op::transpose : Op::none, {r, false, false}), x);
    length = std::sqrt(dot(rows, entry, entry));
    if (!(length > 0 && length < 1)) return false;
  }
  return true;
}

}  // namespace

template <class T>
int solve_least_squares(const SolverContext<T>& context, Settings settings,
                        System<T, false> system) {
  constexpr Index most_bytes_in_cache = 192 << 10;
  constexpr T margin = 16;
  const int m = system.rows;
  const int n = system.cols;
  const auto b = system.numbers[1].leading(m, system.numbers[1].cols);
  const bool is_large = m >= n && Index{m} * n * Index{sizeof(T)} > most_bytes_in_cache;
  if (const T greatest = is_large ? greatest_of(system.numbers[0]) : 0;
      greatest > 0 && is_moderate(greatest) && is_moderate(greatest_of(b))) {
    const Matrix<T> a = matrix_of(system.numbers[0]);
    const Matrix<T> r = a.block(0, 0, n, n);
    const Matrix<T> tau = matrix_of(system.work.part(0, n));
    qr::factor<T>(context, a, tau);
    qr::apply_q<T>(context, true, Op::transpose, a.read_only(), tau.read_only(), matrix_of(b));

    settings.tolerance = tolerance_of_rank<T>(settings.tolerance, m, n);
    const T longest_column = greatest * std::sqrt(T(m));  // at most
    const T floor = margin * std::max(T(settings.tolerance), epsilon<T>) * longest_column;
    const bool has_full_rank = [&] {
      const QuietArithmetic quiet;  // the iteration may overflow
      return is_well_above<T>(context, r.read_only(), floor, tau);
    }();
    if (has_full_rank) {
      trsm<T>(context, {r.read_only(), false, false}, matrix_of(b.leading(n, b.cols)));
      system.ints(0) = n;
      return 0;
    }
    for (int j = 0; j < n; ++j) std::fill(&r(j + 1, j), &r(n, j), T(0));
    system.numbers[0].rows = system.rows = n;
  }
  return with_vectors_of(
      context, [&]<int Bytes>() { return solve_with_pivoting<T, Bytes>(settings, system); });
}

template int solve_least_squares(const SolverContext<float>&, Settings, System<float, false>);
template int solve_least_squares(const SolverContext<double>&, Settings, System<double, false>);

}  // namespace lockstep::detail::small
