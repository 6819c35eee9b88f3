#pragma once

#include <lockstep/small/detail/strips.hpp>

namespace lockstep::detail::small {

template <class Real>
struct Rotation {
  Real cosine;
  Real sine;

  LOCKSTEP_INLINE void operator()(Real& x, Real& y) const {
    const Real first = x;
    const Real second = y;
    x = cosine * first - sine * second;
    y = sine * first + cosine * second;
  }
};

/// Turns columns p and q of `a`.
template <class A, class Real>
LOCKSTEP_FLAT void rotate_columns(const A& a, int p, int q, const Rotation<Real>& turn) {
  const auto rows = a.transposed();
  if constexpr (A::by_rows && !LOCKSTEP_GPU_PASS) {
    ascend(a.down(), [&](int i) { turn(a(i, p), a(i, q)); });
  } else {
    each_strip<Real>(Alone{}, a.down(), [&]<class Row>(std::type_identity<Row>, int i) {
      const Row of_p = Row::at(rows, p, i);
      const Row of_q = Row::at(rows, q, i);
      Row first = of_p;
      Row second = of_q;
      first.scale(turn.cosine);
      first.subtract(turn.sine, of_q);
      second.scale(turn.cosine);
      second.add(turn.sine, of_p);
      first.store(rows, p, i);
      second.store(rows, q, i);
    });
  }
}

/// The lesser rotation that makes the matrix (pp pq; pq qq) diagonal. It moves `shift` from pp to
/// qq.
template <class Real>
struct JacobiRotation : Rotation<Real> {
  Real shift;
};

/// Or the identity, where it is not `wanted`.
template <class Real, class Condition>
LOCKSTEP_INLINE JacobiRotation<Real> jacobi_rotation(const Real& pp, const Real& qq, const Real& pq,
                                                     const Condition& wanted) {
  const Real cotangent = (qq - pp) / (2 * choose(wanted, pq, 1));  // of twice the angle
  const Real tangent = choose(
      wanted, 1 / (cotangent + signed_like(root_of(1 + cotangent * cotangent), cotangent)), 0);
  const Real cosine = reciprocal_root_of(1 + tangent * tangent);
  return {{cosine, tangent * cosine}, tangent * pq};
}

}  // namespace lockstep::detail::small
