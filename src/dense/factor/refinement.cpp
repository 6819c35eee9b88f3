#include "dense/factor/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include "dense/factor/lu.hpp"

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

  Norms(const MixedContexts<T>& contexts, const Queue& queue)
      : contexts_(contexts), queue_(queue) {}

  /// The largest sum of sizes in a row. It is also left in `norm`, and each row's in `sums`.
  double of_matrix(const Matrix<const T>& a, double* norm, double* scratch, double* sums) const {
    fold(*contexts_.full.backend->leaves, a, true, sums, scratch);
    fold<double>(*contexts_.real.backend->leaves, {sums, 1, a.rows, {0, 1}}, false, norm, scratch);
    return fetched(norm, 1)[0];
  }

  /// The largest size in each column. They are also left in `sizes`.
  template <class U>
  std::vector<double> of_columns(const Matrix<const U>& a, double* sizes, double* scratch) const {
    if constexpr (std::is_same_v<U, double>) {
      fold(*contexts_.real.backend->leaves, a.transposed(), false, sizes, scratch);
    } else {
      fold(*contexts_.full.backend->leaves, a.transposed(), false, sizes, scratch);
    }
    return fetched(sizes, a.cols);
  }

 private:
  template <class U>
  void fold(const LeafEngine<U>& engine, const Matrix<const U>& a, bool adds, double* result,
            double* scratch) const {
    const Index left = RowGroups<const U>{a}.per_row();
    engine.run(queue_, Fold<U>{{a}, left == 1 ? result : scratch, adds});
    if (left == 1) return;
    fold<double>(*contexts_.real.backend->leaves, {scratch, a.rows, left, {1, a.rows}}, adds,
                 result, scratch + a.rows * left);
  }

  std::vector<double> fetched(const double* values, Index count) const {
    std::vector<double> copy(count);
    contexts_.real.backend->leaves->fetch(queue_, copy.data(), values, count * sizeof(double));
    return copy;
  }

  const MixedContexts<T>& contexts_;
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

/// The memory of one refinement.
template <class T>
struct Arrays {
  using Single = SingleOf<T>;

  Matrix<Single> factors;
  Matrix<Single> correction;
  Matrix<T> residuals;
  Matrix<double> per_entry;  ///< like the residuals
  Matrix<double> sizes_of_x;
  Matrix<double> panel;  ///< of |A|
  int* pivots;
  double* row_sums;
  double* sizes;  ///< one for each right-hand side
  double* folds;

  /// The largest size in each column, which is also left in `sizes`.
  template <class U>
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  std::vector<double> measure(const Norms<T>& norms, const Matrix<const U>& matrix) const {
    return norms.of_columns(matrix, sizes, folds);
  }

  /// With a null `free`, it only counts.
  std::size_t lay_out(std::byte* free, Index n, Index sides) {
    std::size_t bytes = 0;
    const auto take = [&]<class U>(const Packed<U>& shape) {
      bytes += shape.bytes();
      return free == nullptr ? Matrix<U>{} : shape.take(free);
    };
    factors = take(Packed<Single>{n, n});
    correction = take(Packed<Single>{n, sides});
    residuals = take(Packed<T>{n, sides});
    per_entry = take(Packed<double>{n, sides});
    sizes_of_x = take(Packed<double>{n, sides});
    panel = take(Packed<double>{n, lesser(n, std::max<Index>(n / 16, 64))});
    pivots = take(Packed<int>{n, 1}).data;
    row_sums = take(Packed<double>{n, 1}).data;
    sizes = take(Packed<double>{sides, 1}).data;
    const Index scratch =
        std::max(Norms<T>::scratch_entries(n, n), Norms<T>::scratch_entries(sides, n));
    folds = take(Packed<double>{scratch, 1}).data;
    return bytes;
  }
};

/// The largest |b - A x| / (|A||x| + |b|) of any entry. A norm of the residual cannot see the rows
/// or the unknowns that are far smaller than others.
template <class T>
double backward_error(const MixedContexts<T>& contexts, const Norms<T>& norms,
                      const Arrays<T>& arrays, const Matrix<const T>& a, const Matrix<const T>& b,
                      const Matrix<const T>& x) {
  Context<double> entrywise = contexts.real;
  if (entrywise.options.algorithm != Algorithm::portable) {
    entrywise.options = {.algorithm = Algorithm::tiled};
  }
  const SolverContext<double> real(entrywise);
  const auto run = [&](const auto& pass) { contexts.full.backend->leaves->run(real.queue, pass); };
  const Matrix<double>& bounds = arrays.per_entry;
  run(Magnitudes<T>{{b}, bounds});
  run(Magnitudes<T>{{x}, arrays.sizes_of_x, {}, -1});
  for (Index first = 0; first < a.cols; first += arrays.panel.cols) {
    const Matrix<double> panel = arrays.panel.columns(0, lesser(arrays.panel.cols, a.cols - first));
    run(Magnitudes<T>{{a.columns(first, panel.cols)}, panel});
    subtract_product(real, bounds, panel.read_only(),
                     arrays.sizes_of_x.block(first, 0, panel.cols, x.cols).read_only());
  }
  run(BackwardErrors<T>{{arrays.residuals.read_only()}, bounds});
  double worst = 0;
  for (const double error : arrays.measure(norms, bounds.read_only())) {
    if (outranks(error, worst)) worst = error;
  }
  return worst;
}

}  // namespace

template <class T>
Refinement refine(const MixedContexts<T>& contexts, WorkspaceLease& memory,
                  const Matrix<const T>& a, const Matrix<const T>& b, const Matrix<T>& x) {
  Arrays<T> arrays{};
  memory.reserve(arrays.lay_out(nullptr, a.rows, b.cols));
  arrays.lay_out(memory.data(), a.rows, b.cols);
  const Matrix<const T> residuals = arrays.residuals.read_only();

  const SolverContext<T> full(contexts.full);
  const SolverContext<SingleOf<T>> single(contexts.single, arrays.factors.footprint());
  const auto run = [&](const auto& pass) { contexts.full.backend->leaves->run(full.queue, pass); };
  const Norms<T> norms(contexts, full.queue);
  const Scales rows{arrays.row_sums};
  const Scales cols{arrays.sizes};

  // LAPACK's tolerance, but for a floor: a residual's own rounding errors are a few units.
  const double tolerance = std::max(std::sqrt(a.rows), 4.0) * 0x1p-53;
  const double norm = norms.of_matrix(a, arrays.sizes, arrays.folds, arrays.row_sums);
  if (!std::isfinite(norm)) return {0, true};
  run(Narrowing<T>{{a}, arrays.factors, rows, {}});
  if (factor(single, arrays.factors, arrays.pivots).first() > 0) return {0, true};

  scale_block(full, x, T(0));
  copy_block(full, arrays.residuals, b);
  double normwise = std::numeric_limits<double>::max();
  double entrywise = normwise;
  for (int step = 0;; ++step) {
    run(Magnitudes<T>{{residuals}, arrays.per_entry, rows});
    arrays.measure(norms, arrays.per_entry.read_only());
    run(Narrowing<T>{{residuals}, arrays.correction, rows, cols});
    solve_factored(single, Op::none, arrays.factors.read_only(), arrays.pivots, arrays.correction);
    run(Correction<T>{{x}, arrays.correction.read_only(), cols});
    copy_block(full, arrays.residuals, b);
    subtract_product(full, arrays.residuals, a, x.read_only());

    // The second test reads all of A, so it waits until the first has passed.
    const std::vector<double> solutions = arrays.measure(norms, x.read_only());
    double now = excess(arrays.measure(norms, residuals), solutions, norm * tolerance);
    double& previous = now <= 1 ? entrywise : normwise;
    if (now <= 1) now = backward_error(contexts, norms, arrays, a, b, x.read_only()) / tolerance;
    if (now <= 1) return {step, false};
    if (step == most_steps || !(now <= least_shrink * previous)) return {step, true};
    previous = now;
  }
}

template Refinement refine(const MixedContexts<double>&, WorkspaceLease&,
                           const Matrix<const double>&, const Matrix<const double>&,
                           const Matrix<double>&);
template Refinement refine(const MixedContexts<Complex<double>>&, WorkspaceLease&,
                           const Matrix<const Complex<double>>&,
                           const Matrix<const Complex<double>>&, const Matrix<Complex<double>>&);

}  // namespace lockstep::detail::lu
