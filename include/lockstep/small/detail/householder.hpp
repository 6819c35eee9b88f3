#pragma once

#include <lockstep/small/detail/steps.hpp>

namespace lockstep::detail::small {

/// H = I - tau v v^T, which takes (head, tail) to (beta, 0). As in LAPACK, v starts with 1, and H
/// is the identity if the tail is zero.
template <class Real>
struct Reflector {
  Real tau;
  Real beta;
  Real down;
  Real reciprocal;

  /// The entry of v for an entry of the tail.
  LOCKSTEP_INLINE Real operator()(const Real& entry) const { return entry * down * reciprocal; }
};

template <class Real, int Most, class Tail>
LOCKSTEP_FLAT Reflector<Real> reflector_for(const Real& head, Span<Most> span, const Tail& tail) {
  const Scale<Real> scale(greater_of(size_of(head), greatest_size<Real>(span, tail)));
  const auto moderate = [&](int i) -> Real { return tail(i) * scale.down; };
  const Real squares = dot(span, moderate, moderate);
  const auto is_identity = squares == 0;
  const Real alpha = choose(is_identity, 1, head * scale.down);
  const Real beta = -signed_like(root_of(alpha * alpha + squares), alpha);
  return {choose(is_identity, 0, (beta - alpha) / beta), choose(is_identity, head, beta * scale.up),
          scale.down, 1 / (alpha - beta)};
}

/// Replaces x(head) and what follows by beta and v, and returns tau. It synchronises.
template <class Workers, class X>
LOCKSTEP_FLAT auto make_reflector(const Workers& workers, const X& x, int head) {
  const auto tail = x.down().from(head + 1);
  const auto reflector = reflector_for(x(head), tail, x);
  workers.sync();
  workers.each(x.down().from(head),
               [&](int i) { x(i) = i == head ? reflector.beta : reflector(x(i)); });
  workers.sync();
  return reflector.tau;
}

/// x = H x, where v(i) is v over the `tail`.
template <class Real, int Most, class V, class X>
LOCKSTEP_FLAT void reflect(const Real& tau, int head, Span<Most> tail, const V& v, const X& x) {
  const Real weight = tau * (x(head) + dot(tail, v, x));
  x(head) -= weight;
  assign(tail, x, [&](int i) { return x(i) - weight * v(i); });
}

/// The same for some columns of `a`, with all rows past the head as the tail.
template <class Workers, class Real, class V, class A, int Most>
LOCKSTEP_FLAT void reflect_columns(const Workers& workers, const Real& tau, int head, const V& v,
                                   const A& a, Span<Most> cols) {
  const auto tail = a.down().from(head + 1);
  each_strip<Real>(workers, cols, [&]<class Row>(std::type_identity<Row>, int col) {
    Row first = Row::at(a, head, col);
    Row weights = first;
    ascend(tail, [&](int i) { weights.add(v(i), Row::at(a, i, col)); });
    weights.scale(tau);
    first.subtract(1, weights);
    first.store(a, head, col);
    subtract_multiples(a, tail, col, v, weights);
  });
}

}  // namespace lockstep::detail::small
