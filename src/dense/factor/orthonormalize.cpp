// Cholesky QR, repeated until the columns were nearly orthogonal before the last pass. Earlier
// passes shift the Gram matrix by more than its rounding errors, which keeps each backward stable.
// Householder QR takes over from whatever pass cannot go on.

#include <cmath>
#include <limits>
#include <utility>

#include "dense/factor/cholesky.hpp"
#include "dense/factor/qr.hpp"

namespace lockstep::detail::qr {
namespace {

template <class T>
class Orthonormalization {
  using Real = RealOf<T>;

 public:
  Orthonormalization(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& r)
      : a_(a), r_(r), solver_(context, a.footprint(), Packed<T>{a.cols, 2 * a.cols + 1}.bytes()) {
    std::byte* free = solver_.spare();
    const Matrix<T> room = Packed<T>{a.cols, 2 * a.cols + 1}.take(free);
    factor_ = room.columns(0, a.cols);
    cosines_ = room.columns(a.cols, a.cols);
    column_ = room.columns(2 * a.cols, 1);
  }

  void run() {
    constexpr int most_passes = 5;
    for (int pass = 0; pass < most_passes; ++pass) {
      multiply(solver_, T(1), OpMatrix<T>(a_).adjoint(), a_, T(0), factor_,
               Diagonals::triangle(false));
      const Real departure = departure_from_orthogonality();
      if (!lu::is_finite(departure)) break;
      const bool is_last = departure <= Real{0.5};
      if (!is_last) run_pass(solver_, RealDiagonal<T>{factor_, 1 + shift()});
      if (cholesky::factor(solver_, factor_.transposed()).zero > 0) break;
      trsm(solver_, lu::Triangle<T>{factor_.read_only(), false, false}.transposed(),
           a_.transposed());
      include_in_r(factor_);
      if (is_last) return;
    }
    by_reflectors();
  }

 private:
  /// With columns of unit length, the Frobenius norm of A^H A - I.
  [[nodiscard]] Real departure_from_orthogonality() const {
    const Index count = a_.cols * a_.cols;
    const Matrix<T> all{cosines_.data, count, 1, {1, count}};
    const Matrix<T> sum = column_.block(0, 0, 1, 1);
    run_pass(solver_,
             cholesky::Cosines<T>{factor_.read_only(), {all.data, a_.cols, a_.cols, {1, a_.cols}}});
    multiply(solver_, T(2), OpMatrix<T>(all).adjoint(), all, T(0), sum);
    return std::sqrt(real_part(solver_.fetch(sum.read_only()).front()));
  }

  /// Relative to each column's own length. Errors grow as the root of the sums' length.
  [[nodiscard]] Real shift() const {
    const auto cols = static_cast<Real>(a_.cols);
    return std::numeric_limits<Real>::epsilon() *
           (16 * cols + std::sqrt(static_cast<Real>(a_.rows) * cols));
  }

  void by_reflectors() {
    factor(solver_, a_, column_);
    const std::vector<T> diagonal = solver_.fetch(diagonal_of(a_.read_only()));
    include_in_r(a_.block(0, 0, a_.cols, a_.cols));
    form_q(solver_, a_, column_.read_only());
    for (Index j = 0; j < a_.cols; ++j) {
      if (!(real_part(diagonal[j]) < 0)) continue;
      scale_block(solver_, a_.columns(j, 1), T(-1));
      if (r_.rows > 0) scale_block(solver_, r_.block(j, j, 1, r_.cols - j), T(-1));
    }
  }

  /// R = upper * R
  void include_in_r(const Matrix<T>& upper) {
    if (r_.rows == 0) return;
    if (std::exchange(has_r_, true)) {
      trmm(solver_, {true, false, Op::none, false}, T(1), upper.read_only(), r_);
    } else {
      run_pass(solver_, Expansion<T>{r_, {upper.read_only(), false, false}});
    }
  }

  Matrix<T> a_;
  Matrix<T> r_;
  SolverContext<T> solver_;
  Matrix<T> factor_;  ///< first the Gram matrix
  Matrix<T> cosines_;
  Matrix<T> column_;
  bool has_r_ = false;
};

}  // namespace

template <class T>
void orthonormalize(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& r) {
  if (a.cols > 0) Orthonormalization<T>(context, a, r).run();
}

#define LOCKSTEP_INSTANTIATE(T) \
  template void orthonormalize(const Context<T>&, const Matrix<T>&, const Matrix<T>&);
LOCKSTEP_FOR_EACH_SCALAR(LOCKSTEP_INSTANTIATE)
#undef LOCKSTEP_INSTANTIATE

}  // namespace lockstep::detail::qr
