#pragma once

// Minimax polynomials P, written by scripts/fit_polynomials.py. Errors are relative.

#include <lockstep/flow/detail/math/polynomial.hpp>

namespace lockstep::detail::math {

/// exp(r) = 1 + r + r^2 P(r).
/// In double, to 2^-57.9 on [-0.3467, 0.3467].
/// In float, to 2^-28.2 on [-0.347, 0.347].
template <class Real>
LOCKSTEP_INLINE Real exp_tail(Real r) {
  if constexpr (is_double<Real>) {
    LOCKSTEP_COEFFICIENTS double c[] = {
        0.5000000000000011,    0.1666666666666643,    0.04166666666652689,   0.008333333333483628,
        0.0013888888944380245, 0.0001984126952973108, 2.480149239599764e-05, 2.7557565857839242e-06,
        2.763048034834982e-07, 2.5006525916521678e-08};
    return polynomial(r, c);
  } else {
    constexpr float c[] = {4.99999940e-01F, 1.66665196e-01F, 4.16682400e-02F, 8.36882740e-03F,
                           1.38232403e-03F};
    return polynomial(r, c);
  }
}

/// 2 atanh(u / 2) = u + u^3 P(z), where z = u^2.
/// In double, to 2^-59.5 on [0, 0.1178].
/// In float, to 2^-30.2 on [0, 0.1178].
template <class Real>
LOCKSTEP_INLINE Real log_tail(Real z) {
  if constexpr (is_double<Real>) {
    LOCKSTEP_COEFFICIENTS double c[] = {
        0.08333333333333419,  0.012499999999815764,   0.0022321428705682437, 0.000434027314162063,
        8.87869572079608e-05, 1.8693769183492628e-05, 4.515716767695322e-06};
    return polynomial(z, c);
  } else {
    constexpr float c[] = {8.33334699e-02F, 1.24929929e-02F, 2.33367714e-03F};
    return polynomial(z, c);
  }
}

/// 2 atanh(u / 2) = u + u^3 / 12 + u^5 P(z), where z = u^2.
/// In double, to 2^-66.3 on [0, 0.1178].
/// In float, to 2^-36.8 on [0, 0.1178].
template <class Real>
LOCKSTEP_INLINE Real long_log_tail(Real z) {
  if constexpr (is_double<Real>) {
    LOCKSTEP_COEFFICIENTS double c[] = {0.012500000000000707,   0.0022321428570388113,
                                        0.00043402778360245725, 8.877824374704233e-05,
                                        1.8782665543433896e-05, 4.0456429479412365e-06,
                                        1.006840068388464e-06};
    return polynomial(z, c);
  } else {
    constexpr float c[] = {1.25000477e-02F, 2.23024166e-03F, 4.57412447e-04F};
    return polynomial(z, c);
  }
}

/// sin(r) = r + r^3 P(z), where z = r^2.
/// In double, to 2^-57.9 on [0, 0.618].
/// In float, to 2^-27.5 on [0, 0.66].
template <class Real>
LOCKSTEP_INLINE Real sin_tail(Real z) {
  if constexpr (is_double<Real>) {
    LOCKSTEP_COEFFICIENTS double c[] = {-0.1666666666666663,     0.008333333333321891,
                                        -0.00019841269829423144, 2.7557313566838147e-06,
                                        -2.5050739529631365e-08, 1.58957642657395e-10};
    return polynomial(z, c);
  } else {
    constexpr float c[] = {-1.66666523e-01F, 8.33200663e-03F, -1.94941153e-04F};
    return polynomial(z, c);
  }
}

/// cos(r) = 1 + z P(z), where z = r^2.
/// In double, to 2^-63.8 on [0, 0.618].
/// In float, to 2^-32.4 on [0, 0.66].
template <class Real>
LOCKSTEP_INLINE Real cos_tail(Real z) {
  if constexpr (is_double<Real>) {
    LOCKSTEP_COEFFICIENTS double c[] = {-0.5,
                                        0.04166666666666659,
                                        -0.001388888888887232,
                                        2.4801587288439446e-05,
                                        -2.7557314070001157e-07,
                                        2.0875686985731698e-09,
                                        -1.1357859269669203e-11};
    return polynomial(z, c);
  } else {
    constexpr float c[] = {-5.00000000e-01F, 4.16666418e-02F, -1.38871220e-03F, 2.44105631e-05F};
    return polynomial(z, c);
  }
}

/// atan(t) = t + t^3 P(z), where z = t^2.
/// In double, to 2^-59.4 on [0, 0.1716].
/// In float, to 2^-30.4 on [0, 0.1716].
template <class Real>
LOCKSTEP_INLINE Real atan_tail(Real z) {
  if constexpr (is_double<Real>) {
    LOCKSTEP_COEFFICIENTS double c[] = {
        -0.333333333333332,   0.19999999999953683,  -0.14285714280200573, 0.11111110783531068,
        -0.09090897758122474, 0.07692060211626643,  -0.06663104007795774, 0.05847889404295204,
        -0.05039308053536223, 0.038064736628366895, -0.017907512657604225};
    return polynomial(z, c);
  } else {
    constexpr float c[] = {-3.33333164e-01F, 1.99985296e-01F, -1.42444283e-01F, 1.05994642e-01F,
                           -6.09080642e-02F};
    return polynomial(z, c);
  }
}

/// erf(a) = 1 - exp(-a - a P(a)).
/// In double, to 2^-54.6 on [0, 6].
/// In float, to 2^-27.6 on [0, 4].
template <class Real>
LOCKSTEP_INLINE Real erf_exponent(Real a) {
  if constexpr (is_double<Real>) {
    LOCKSTEP_COEFFICIENTS double c[] = {
        0.12837916709551253,     0.6366197723675955,      0.10277260330106637,
        -0.01912844698735006,    -0.00020919492492908317, 0.0016962082076667705,
        -0.000590135141507646,   2.5914116724396827e-05,  6.439552166482719e-05,
        -2.9526966919657648e-05, 3.0966633069679257e-06,  3.218293668792876e-06,
        -2.1157705687034817e-06, 6.280381382561843e-07,   -4.508486473180189e-08,
        -5.0290200534257184e-08, 2.8919945297541203e-08,  -9.13946796400008e-09,
        1.9951352139696966e-09,  -3.14116171405586e-10,   3.533077528675149e-11,
        -2.7069754092483405e-12, 1.2689960422135307e-13,  -2.7492254777962736e-15};
    return polynomial(a, c);
  } else {
    constexpr float c[] = {1.28379166e-01F,  6.36619508e-01F,  1.02776937e-01F,
                           -1.91502310e-02F, -1.65081976e-04F, 1.67132972e-03F,
                           -6.35033997e-04F, 1.18222502e-04F,  -9.31808427e-06F};
    return polynomial(a, c);
  }
}

/// Prob(X > a) = exp(-a^2 / 2) P(t) / (a + 4) for a normal X, where t = (a - 4) / (a + 4).
/// In double, to 2^-54.6 on [-1, 0.82].
/// In float, to 2^-25.5 on [-1, 0.58].
template <class Real>
LOCKSTEP_INLINE Real normal_tail(Real t) {
  if constexpr (is_double<Real>) {
    LOCKSTEP_COEFFICIENTS double c[] = {
        0.7552851304157515,      -0.6078966419718921,    0.387137400742216,
        -0.18652185795966167,    0.06039657489076225,    -0.007540188966546766,
        -0.0034796923628057953,  0.001630818454772586,   0.00013334425677978475,
        -0.00023109491475475309, -1.907878771954119e-06, 3.5144619598898346e-05,
        7.150716870483808e-07,   -5.920156070418615e-06, -6.254120194854595e-07,
        1.0221289027981233e-06,  2.6440535762432714e-07, -1.5691188788493432e-07,
        -7.745347199026194e-08,  1.628408977901995e-08,  1.4769827366388109e-08,
        -4.0188134907515534e-10, -1.2406432484387743e-09};
    return polynomial(t, c);
  } else {
    constexpr float c[] = {7.55285144e-01F, -6.07896566e-01F, 3.87136668e-01F,  -1.86523840e-01F,
                           6.04053102e-02F, -7.52287731e-03F, -3.51508381e-03F, 1.56509387e-03F,
                           1.78986651e-04F, -1.30800530e-04F};
    return polynomial(t, c);
  }
}

}  // namespace lockstep::detail::math
