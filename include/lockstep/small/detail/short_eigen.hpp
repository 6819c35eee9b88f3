#pragma once

// Symmetric eigenproblems of order 2 and 3, with no iteration. The entries must be at most about 1.
// Each matrix is read from its lower triangle and replaced by its eigenvectors, in no order.

#include <lockstep/small/detail/rotation.hpp>
#include <lockstep/small/detail/steps.hpp>

namespace lockstep::detail::small {

template <class Real>
LOCKSTEP_INLINE void diagonalise(Real (&a)[2][2], Real (&values)[2][1]) {
  constexpr auto negligible = epsilon<Real> * epsilon<Real>;
  const auto turn = jacobi_rotation(a[0][0], a[1][1], a[1][0],
                                    size_of(a[1][0]) > negligible * size_of(a[1][1] - a[0][0]));
  values[0][0] = a[0][0] - turn.shift;
  values[1][0] = a[1][1] + turn.shift;
  a[0][0] = a[1][1] = turn.cosine;
  a[0][1] = turn.sine;
  a[1][0] = -turn.sine;
}

/// The eigenvector of the eigenvalue that lies farthest from the mean. Unlike the other two, that
/// one is a simple and well-conditioned root of the characteristic polynomial.
template <class Real>
LOCKSTEP_FLAT void find_outlying_vector(const Real (&a)[3][3], Real (&v)[3]) {
  // The deviator, from differences, so that its trace vanishes however small it is.
  const Real gaps[3] = {a[0][0] - a[1][1], a[1][1] - a[2][2], a[2][2] - a[0][0]};
  Real b[6] = {gaps[0] - gaps[2], gaps[1] - gaps[0], gaps[2] - gaps[1],
               3 * a[2][1],       3 * a[2][0],       3 * a[1][0]};
  const Scale<Real> scale(greatest_size<Real>(Span<6>{0, 6}, [&](int e) { return b[e]; }));
  ascend(Span<6>{0, 6}, [&](int e) { b[e] *= scale.down; });
  auto& [xx, yy, zz, yz, xz, xy] = b;

  // Its eigenvalues are 2 p x, for the three roots of 4 x^3 - 3 x = r.
  using Plain = PlainOf<Real>;
  const Real squares = xx * xx + yy * yy + zz * zz + 2 * (yz * yz + xz * xz + xy * xy);
  const Real p = root_of(choose(squares > 0, squares * Plain(1.0 / 6), 1));
  const Real det = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
  const Real r = size_of(det) / (2 * p * p * p);
  Real x = Plain(0.8662) + r * (Plain(0.1589) - r * Plain(0.0254));  // within 0.001
  for (int step = 0; step < (sizeof(Plain) == 4 ? 2 : 3); ++step) {
    x -= (x * (4 * x * x - 3) - r) / (12 * x * x - 3);
  }
  const Real value = signed_like(2 * p * x, det);
  xx -= value;
  yy -= value;
  zz -= value;

  // Each row of the adjugate is now a multiple of the vector.
  const Real diagonal[3] = {yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy};
  const Real beside[3] = {xy * xz - xx * yz, xy * yz - yy * xz, xz * yz - zz * xy};
  const auto is_second = diagonal[1] > diagonal[0];
  const auto is_third = diagonal[2] > diagonal[0] && diagonal[2] > diagonal[1];
  v[0] = choose(is_third, beside[1], choose(is_second, beside[2], diagonal[0]));
  v[1] = choose(is_third, beside[0], choose(is_second, diagonal[1], beside[2]));
  v[2] = choose(is_third, diagonal[2], choose(is_second, beside[0], beside[1]));
  const Real length = root_of(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  ascend(Span<3>{0, 3}, [&](int i) { v[i] /= length; });
}

template <class Real>
LOCKSTEP_FLAT void diagonalise(Real (&a)[3][3], Real (&values)[3][1]) {
  Real v[3];
  find_outlying_vector(a, v);

  // The other two span the plane of these, the columns of a reflection that takes z to v.
  const Real sign = signed_like(Real(1), v[2]);
  const Real weight = -1 / (sign + v[2]);
  const Real mixed = v[0] * v[1] * weight;
  const Real plane[2][3] = {{1 + sign * v[0] * v[0] * weight, sign * mixed, -sign * v[0]},
                            {mixed, sign + v[1] * v[1] * weight, -v[1]}};
  const auto form = [&](const Real(&x)[3], const Real(&y)[3]) -> Real {
    return x[0] * (a[0][0] * y[0] + a[1][0] * y[1] + a[2][0] * y[2]) +
           x[1] * (a[1][0] * y[0] + a[1][1] * y[1] + a[2][1] * y[2]) +
           x[2] * (a[2][0] * y[0] + a[2][1] * y[1] + a[2][2] * y[2]);
  };
  Real within[2][2] = {{form(plane[0], plane[0]), 0},
                       {form(plane[1], plane[0]), form(plane[1], plane[1])}};
  Real pair[2][1];
  diagonalise(within, pair);

  values[0][0] = pair[0][0];
  values[1][0] = pair[1][0];
  values[2][0] = form(v, v);
  ascend(Span<3>{0, 3}, [&](int i) {
    a[i][0] = plane[0][i] * within[0][0] + plane[1][i] * within[1][0];
    a[i][1] = plane[0][i] * within[0][1] + plane[1][i] * within[1][1];
    a[i][2] = v[i];
  });
}

}  // namespace lockstep::detail::small
