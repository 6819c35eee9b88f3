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
      : a_(a), r_(r), solver_(context, a.footprint(), Packed<T>{a.cols, 3 * a.cols}.bytes()) {
    std::byte* free = solver_.spare();
    const Matrix<T> room = Packed<T>{a.cols, 3 * a.cols}.take(free);
    factor_ = room.columns(0, a.cols);
    spare_ = room.columns(a.cols, 2 * a.cols);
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
  /// With columns of unit length, a bound on the 2-norm of E = A^H A - I. The Frobenius norm of E^2
  /// gives a much closer one than that of E.
  [[nodiscard]] Real departure_from_orthogonality() const {
    const Index n = a_.cols;
    const Matrix<T> upper{spare_.data, n, n, {1, n}};
    const Matrix<T> whole = spare_.columns(n, n);
    const Matrix<T> all{spare_.data, n * n, 1, {1, n * n}};
    const Matrix<T> sum = whole.block(0, 0, 1, 1);
    run_pass(solver_, cholesky::Cosines<T>{factor_.read_only(), upper});
    run_pass(solver_, Expansion<T>{whole, {upper.read_only(), false, false}, Structure::hermitian});
    multiply(solver_, T(1), whole, whole, T(0), upper);
    multiply(solver_, T(1), OpMatrix<T>(all).adjoint(), all, T(0), sum);
    return std::sqrt(std::sqrt(real_part(solver_.fetch(sum.read_only()).front())));
  }

  /// Relative to each column's own length. Errors grow as the root of the sums' length.
  [[nodiscard]] Real shift() const {
    const auto cols = static_cast<Real>(a_.cols);
    return std::numeric_limits<Real>::epsilon() *
           (16 * cols + std::sqrt(static_cast<Real>(a_.rows) * cols));
  }

  void by_reflectors() {
    const Matrix<T> tau = spare_.columns(0, 1);
    factor(solver_, a_, tau);
    const std::vector<T> diagonal = solver_.fetch(diagonal_of(a_.read_only()));
    include_in_r(a_.block(0, 0, a_.cols, a_.cols));
    form_q(solver_, a_, tau.read_only());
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
  Matrix<T> spare_;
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
