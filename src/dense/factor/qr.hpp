#pragma once

// QR, written once above level 3, in LAPACK's format. Arguments are not checked here. `tau` is a
// column, with an entry for each reflector.

#include "dense/factor/lu.hpp"

namespace lockstep::detail::qr {

template <class T>
void factor(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& tau);

/// The same, on a GPU if the options let a host matrix go there.
template <class T>
void factor_anywhere(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& tau);

/// C = op(Q) C, or C op(Q).
template <class T>
void apply_q(const Context<T>& context, bool from_left, Op op, const Matrix<const T>& a,
             const Matrix<const T>& tau, const Matrix<T>& c);

/// Overwrites A with as many columns of Q.
template <class T>
void form_q(const Context<T>& context, const Matrix<T>& a, const Matrix<const T>& tau);

/// LAPACK's gels. It waits to learn of faults on the diagonal of R, and leaves B as it was if one
/// is a zero, or is not finite and not taken.
template <class T>
[[nodiscard]] Faults least_squares(const Context<T>& context, Op op, const Matrix<T>& a,
                                   const Matrix<T>& b, bool takes_not_finite);

/// A = Q R, with Q in place of A, and a diagonal of R that is real and not negative. `r` may be
/// empty. Waits for the queue.
template <class T>
void orthonormalize(const Context<T>& context, const Matrix<T>& a, const Matrix<T>& r);

}  // namespace lockstep::detail::qr
