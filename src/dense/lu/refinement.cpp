#include "dense/lu/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "dense/lu/solver.hpp"

namespace lockstep::detail::lu {
namespace {

constexpr int most_steps = 30;        // as in LAPACK's dsgesv
constexpr double least_shrink = 0.7;  // of the residual, in a step that is worth repeating

/// Norms of matrices in a device's memory, by folding their rows until one column is left.
template <class T>
class Norms {
 public:
  static Index scratch_entries(Index rows, Index cols) {
    return 2 * rows * ceil_div(cols, RowGroups<T>::width) + 64;
  }

  Norms(const MixedTools<T>& tools, const Queue& queue) : tools_(tools), queue_(queue) {}

  /// The largest sum of sizes in a row. It is also left in `norm`.
  double of_matrix(const Matrix<const T>& a, double* norm, double* scratch, double* sums) const {
    fold(*tools_.full.engine, a, true, sums, scratch);
    fold<double>(*tools_.real.engine, {sums, 1, a.rows, {0, 1}}, false, norm, scratch);
    return fetched(norm, 1)[0];
  }

  /// The largest size in each column. They are also left in `sizes`.
  std::vector<double> of_columns(const Matrix<const T>& a, double* sizes, double* scratch) const {
    fold(*tools_.full.engine, a.transposed(), false, sizes, scratch);
    return fetched(sizes, a.cols);
  }

 private:
  template <class U>
  void fold(const Engine<U>& engine, const Matrix<const U>& a, bool adds, double* result,
            double* scratch) const {
    const Index left = RowGroups<const U>{a}.per_row();
    engine.run(queue_, Fold<U>{{a}, left == 1 ? result : scratch, adds});
    if (left == 1) return;
    fold<double>(*tools_.real.engine, {scratch, a.rows, left, {1, a.rows}}, adds, result,
                 scratch + a.rows * left);
  }

  std::vector<double> fetched(const double* values, Index count) const {
    std::vector<double> copy(count);
    tools_.real.engine->fetch(queue_, copy.data(), values, count * sizeof(double));
    return copy;
  }

  const MixedTools<T>& tools_;
  Queue queue_;
};

/// The worst of the columns' residuals, each over what is allowed for it.
double excess(const std::vector<double>& residuals, const std::vector<double>& solutions,
              double allowance) {
  double worst = 0;
  for (std::size_t j = 0; j < residuals.size(); ++j) {
    if (!std::isfinite(solutions[j])) return std::numeric_limits<double>::infinity();
    const double ratio = residuals[j] == 0 ? 0 : residuals[j] / solutions[j] / allowance;
    if (outranks(ratio, worst)) worst = ratio;
  }
  return worst;
}

}  // namespace

template <class T>
Refinement refine(const MixedTools<T>& tools, WorkspaceLease& memory, const Matrix<const T>& a,
                  const Matrix<const T>& b, const Matrix<T>& x) {
  using Single = SingleOf<T>;
  const Index n = a.rows;
  const Index sides = b.cols;
  const Packed<Single> for_factors{n, n};
  const Packed<Single> for_correction{n, sides};
  const Packed<T> for_residuals{n, sides};
  const Packed<int> for_pivots{n, 1};
  const Packed<double> for_sizes{std::max(n, sides) + 1, 1};
  const Packed<double> for_folds{
      std::max(Norms<T>::scratch_entries(n, n), Norms<T>::scratch_entries(sides, n)), 1};
  memory.reserve(for_factors.bytes() + for_correction.bytes() + for_residuals.bytes() +
                 for_pivots.bytes() + for_sizes.bytes() + for_folds.bytes());
  std::byte* free = memory.data();
  const Matrix<Single> factors = for_factors.take(free);
  const Matrix<Single> correction = for_correction.take(free);
  const Matrix<T> residuals = for_residuals.take(free);
  int* const pivots = for_pivots.take(free).data;
  double* const norm = for_sizes.take(free).data;
  double* const sizes = norm + 1;
  double* const folds = for_folds.take(free).data;

  const Solver<T> full(tools.full);
  const Solver<Single> single(tools.single, factors.footprint());
  const Queue& queue = full.queue();
  const Engine<T>& engine = *tools.full.engine;
  const Norms<T> norms(tools, queue);
  const ColumnScales of_matrix{norm, 0};
  const ColumnScales of_residuals{sizes, 1};

  // LAPACK's test, but for a floor: a residual's own rounding errors are a few units.
  const double units = std::max(std::sqrt(n), 4.0);
  const double allowance = norms.of_matrix(a, norm, folds, sizes) * 0x1p-53 * units;
  if (!std::isfinite(allowance)) return {0, true};
  engine.run(queue, Narrowing<T>{{a}, factors, of_matrix});
  if (single.factor(factors, pivots).first() > 0) return {0, true};

  full.scale(x, T(0));
  full.copy(residuals, b);
  norms.of_columns(b, sizes, folds);
  double previous = std::numeric_limits<double>::max();
  for (int step = 0;; ++step) {
    engine.run(queue, Narrowing<T>{{residuals.read_only()}, correction, of_residuals});
    single.solve_factored(Op::none, factors.read_only(), pivots, correction);
    engine.run(queue, Correction<T>{{x}, correction.read_only(), of_matrix, of_residuals});
    full.copy(residuals, b);
    full.subtract(residuals, a, x.read_only());

    const std::vector<double> solutions = norms.of_columns(x.read_only(), sizes, folds);
    const double now =
        excess(norms.of_columns(residuals.read_only(), sizes, folds), solutions, allowance);
    if (now <= 1) return {step, false};
    if (step == most_steps || !(now <= least_shrink * previous)) return {step, true};
    previous = now;
  }
}

template Refinement refine(const MixedTools<double>&, WorkspaceLease&, const Matrix<const double>&,
                           const Matrix<const double>&, const Matrix<double>&);
template Refinement refine(const MixedTools<Complex<double>>&, WorkspaceLease&,
                           const Matrix<const Complex<double>>&,
                           const Matrix<const Complex<double>>&, const Matrix<Complex<double>>&);

}  // namespace lockstep::detail::lu
