#pragma once

// The eigenvalues of D + z z^T are the roots of the secular equation
//
//   1 + sum(z_i^2 / (d_i - x)) = 0.

#include <lockstep/small/detail/adjacent.hpp>

namespace lockstep::detail::small {

/// A root as its distance from the nearest pole, so that its distance from every pole is accurate.
template <class Real>
struct Root {
  Real pole;
  Real offset;

  template <class Other>
  [[nodiscard]] LOCKSTEP_INLINE auto distance_to(const Other& other) const {
    return (other - pole) - offset;
  }
};

/// The poles ascend strictly, and no entry of z is zero.
template <class Real, class T = PlainOf<Real>>
struct SecularEquation {
  const T* poles;
  const T* z;
  int count;
  T z_squared;

  /// The root above pole `first`, and in lanes the following ones. Returns whether all converged.
  ///
  /// This is Li's "middle way" (LAPACK Working Note 89): each step solves a model with only the two
  /// neighbouring poles, which has the function's value and the slope of either side's terms.
  LOCKSTEP_FLAT bool solve(int first, Root<Real>& root) const {
    constexpr T unit = epsilon<T> / 2;
    constexpr T last_step = sizeof(T) == 4 ? 0x1p-14 : 0x1p-29;  // its square is below rounding
    constexpr int most_steps = 200;
    const auto at = [&](const T* array, int past) {
      return generate<Real>(
          [&](int lane) { return array[lesser(first + lane + past, count - 1)]; });
    };
    const Real below = at(poles, 0);
    const Real above = at(poles, 1);
    const auto is_last = above == below;  // which gets a pole of no weight, well past its root
    const Real gap = choose(is_last, Real(2 * z_squared), above - below);

    Value value = evaluate({below, gap / 2});
    const auto is_near_above = !is_last && value.f < 0;
    const Real other = choose(is_near_above, -gap, gap);  // the other pole's offset
    root = {choose(is_near_above, above, below), other / 2};
    Real low = choose(is_near_above, other, 0);
    Real high = choose(is_near_above, 0, other);

    // From the middle, the two poles' own terms make the better model.
    const auto own_slope = [&](const Real& weight) { return 4 * (weight / gap) * (weight / gap); };
    value.slope_below = own_slope(at(z, 0));
    value.slope_above = choose(is_last, 0, own_slope(at(z, 1)));

    auto is_done = size_of(value.f) <= 8 * unit * value.sizes;
    for (int step = 0; step < most_steps; ++step) {
      low = choose(value.f < 0, root.offset, low);
      high = choose(value.f < 0, high, root.offset);
      const Real guess = solve_model(value, root.offset, other, is_near_above);
      const auto is_inside = low <= guess && guess <= high && guess != 0 && guess != other;
      const Real next = choose(is_inside, guess, (low + high) / 2);
      const Real enough = choose(is_inside && step > 0, Real(last_step), Real(2 * unit));
      const auto is_small = size_of(next - root.offset) <= enough * size_of(next);
      root.offset = choose(is_done, root.offset, next);
      is_done = is_done || (is_small && step > 0);
      if (!anywhere(!is_done)) return true;
      value = evaluate(root);
      is_done = is_done || size_of(value.f) <= 8 * unit * value.sizes;
    }
    return false;
  }

 private:
  struct Value {
    Real f = 1;
    Real sizes = 1;  ///< of its terms, which set the level of rounding
    Real slope_below = 0;
    Real slope_above = 0;
  };

  [[nodiscard]] LOCKSTEP_FLAT Value evaluate(const Root<Real>& x) const {
    Value value;
    for (int i = 0; i < count; ++i) {
      const Real distance = x.distance_to(poles[i]);
      const Real ratio = z[i] / distance;
      value.f += z[i] * ratio;
      value.sizes += size_of(z[i] * ratio);
      const Real of_below = choose(distance < 0, ratio, 0);
      value.slope_below += of_below * ratio;
      value.slope_above += (ratio - of_below) * ratio;
    }
    return value;
  }

  /// The root between 0 and `other` of c + near / (0 - x) + far / (other - x), with no
  /// cancellation.
  template <class Condition>
  LOCKSTEP_FLAT static Real solve_model(const Value& value, const Real& offset, const Real& other,
                                        const Condition& is_near_above) {
    const Real near_term = -offset * choose(is_near_above, value.slope_above, value.slope_below);
    const Real far_term =
        (other - offset) * choose(is_near_above, value.slope_below, value.slope_above);
    const Real c = value.f - near_term - far_term;
    const Real near = -offset * near_term;
    const Real far = (other - offset) * far_term;
    const Real sum = c * other + far + near;
    const Real difference = c * other + far - near;
    const Real root = root_of(difference * difference + 4 * near * far);
    return choose(sum > 0, 2 * near * other, sum - root) / choose(sum > 0, sum + root, 2 * c);
  }
};

}  // namespace lockstep::detail::small
