#include "kernels/references.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace lockstep::test {
namespace {

/// The root of a rising function, to all digits whatever its size; 0 if it has none above that.
template <class Function>
Wide positive_root(const Function& function) {
  Wide below = 1e-2000L;
  Wide above = 1e2000L;
  if (function(below) >= 0) return 0;
  for (int step = 0; step < 80; ++step) {
    const Wide middle = std::sqrt(below) * std::sqrt(above);
    (function(middle) < 0 ? below : above) = middle;
  }
  return above;
}

struct Side {
  Wide gamma, rho, u, p;
  Wide c = std::sqrt(gamma * p / rho);

  /// Toro's f_K.
  [[nodiscard]] Wide jump(Wide star) const {
    if (star > p) return (star - p) * std::sqrt(2 / (rho * ((gamma + 1) * star + (gamma - 1) * p)));
    return 2 * c / (gamma - 1) * std::expm1((gamma - 1) / (2 * gamma) * std::log(star / p));
  }
  [[nodiscard]] Wide density(Wide star) const {
    const Wide mu = (gamma - 1) / (gamma + 1);
    return rho * (star > p ? (star + mu * p) / (mu * star + p) : std::pow(star / p, 1 / gamma));
  }
};

/// It is complex so that a step along the imaginary axis gives its derivative to all digits.
using Dual = std::complex<Wide>;

Dual textbook_pressure(const perf::Substance& substance, Dual rho, Dual e) {
  using enum perf::Model;
  constexpr Wide one = 1;
  const perf::Model model = substance.model;
  const Wide rho0 = substance.rho0;
  const Wides k(std::begin(substance.k), std::end(substance.k));
  const Dual eta = rho / rho0;
  const Dual v = one / eta;
  if (model == gas) return (k[0] - 1) * rho * e - k[0] * k[1];
  if (model == mie_gruneisen) {
    const Dual steepening = one - (v.real() < 1 ? k[1] : 0) * (one - v);
    const Dual hugoniot = rho0 * k[0] * k[0] * (one - v) / (steepening * steepening);
    return hugoniot + k[2] * rho0 * (e - hugoniot * (one - v) / (2 * rho0));
  }
  if (model == jwl) {
    return k[0] * (one - k[4] / (k[2] * v)) * std::exp(-k[2] * v) +
           k[1] * (one - k[4] / (k[3] * v)) * std::exp(-k[3] * v) + k[4] * rho * e;
  }
  if (model == cochran_chan) {
    const auto energy = [&](Wide a, Wide n) { return a * (std::pow(eta, n - 1) - one) / (n - 1); };
    return k[0] * std::pow(eta, k[2]) - k[1] * std::pow(eta, k[3]) +
           k[4] * rho * (e - (energy(k[0], k[2]) - energy(k[1], k[3])) / rho0);
  }
  if (model == murnaghan) return k[0] / k[1] * (std::pow(eta, k[1]) - one);
  if (model == birch_murnaghan) {
    return 1.5L * k[0] * (std::pow(eta, 7.0L / 3) - std::pow(eta, 5.0L / 3)) *
           (one + 0.75L * (k[1] - 4) * (std::pow(eta, 2.0L / 3) - one));
  }
  const Dual x = std::pow(v, 1.0L / 3);
  return 3 * k[0] * (one - x) / (x * x) * std::exp(1.5L * (k[1] - 1) * (one - x));
}

}  // namespace

Answer activation(int kind, Wide x) {
  const Wide sigmoid = 1 / (1 + std::exp(-x));
  const Wide softplus = x > 0 ? x + std::log1p(std::exp(-x)) : std::log1p(std::exp(x));
  const Wides all{std::max<Wide>(x, 0),
                  x > 0 ? x : 0.01 * x,
                  x > 0 ? x : std::expm1(x),
                  sigmoid,
                  std::tanh(x),
                  x * sigmoid,
                  softplus,
                  x * std::tanh(softplus),
                  x * std::erfc(-x / std::numbers::sqrt2_v<Wide>) / 2};
  return {{all.at(kind)}};
}

Answer hllc(Wide gamma, const Wides& in) {
  const Side l{gamma, in[0], in[1], in[4]};
  const Side r{gamma, in[5], in[6], in[9]};
  const Wide s_l = std::min(l.u - l.c, r.u - r.c);
  const Wide s_r = std::max(l.u + l.c, r.u + r.c);
  const Wide m_l = l.rho * std::min(-l.c, r.u - l.u - r.c);
  const Wide m_r = r.rho * std::max(r.c, l.u - r.u + l.c);
  const Wide s_star = (r.p - l.p + m_l * l.u - m_r * r.u) / (m_l - m_r);
  const Wide p_star = (m_r * l.p - m_l * r.p + m_l * m_r * (r.u - l.u)) / (m_r - m_l);

  const bool is_left = s_l >= 0 || (s_r > 0 && s_star >= 0);
  const Side& k = is_left ? l : r;
  const Wide v = in[is_left ? 2 : 7];
  const Wide w = in[is_left ? 3 : 8];
  const Wide energy = k.p / (gamma - 1) + k.rho * (k.u * k.u + v * v + w * w) / 2;
  if (s_l >= 0 || s_r <= 0) {
    const Wide mass = k.rho * k.u;
    return {{mass, mass * k.u + k.p, mass * v, mass * w, k.u * (energy + k.p)}};
  }
  // Toro's (10.41), with s U - F written out.
  const Wide s = is_left ? s_l : s_r;
  const Wide m = is_left ? m_l : m_r;
  const Wide share = s_star / (s - s_star);
  const Wide heat = share * m / k.rho * energy;
  return {{share * m, share * m * s_star + p_star, share * m * v, share * m * w,
           heat + share * (s * p_star - k.u * k.p)},
          {0, std::abs(p_star), 0, 0, std::abs(heat)}};
}

Answer exact_riemann(Wide gamma, const Wides& in) {
  const Side l{gamma, in[0], in[1], in[2]};
  const Side r{gamma, in[3], in[4], in[5]};
  const Wide p = positive_root([&](Wide x) { return r.u - l.u + l.jump(x) + r.jump(x); });
  const Wide from_l = l.u - l.jump(p);
  const Wide from_r = r.u + r.jump(p);
  const auto terms = [&](const Side& k) { return std::abs(k.jump(p)) + k.c; };
  if (p == 0) return {{0, (from_l + from_r) / 2, 0, 0}, {0, terms(l) + terms(r), 0, 0}};
  return {{p, terms(l) < terms(r) ? from_l : from_r, l.density(p), r.density(p)},
          {0, std::min(terms(l), terms(r)), 0, 0}};
}

Answer equation_of_state(const perf::Substance& substance, Wide rho, Wide e) {
  const Wide p = textbook_pressure(substance, rho, e).real();
  const Wide step = 1e-30L * rho;
  const Wide heating = p / (rho * rho) * step;
  const Wide squared = textbook_pressure(substance, {rho, step}, {e, heating}).imag() / step;
  return {{p, std::sqrt(squared)}, {rho * squared, 0}};
}

Answer radial_return(const Wides& constants, const Wides& in) {
  const Wide mean = (in[0] + in[1] + in[2]) / 3;
  Wides deviator(in.begin(), in.begin() + 6);
  Wide squares = 0;
  for (int i = 0; i < 6; ++i) {
    if (i < 3) deviator[i] = (in[i] - in[(i + 1) % 3] + (in[i] - in[(i + 2) % 3])) / 3;
    squares += (i < 3 ? 1.5L : 3) * deviator[i] * deviator[i];
  }
  const Wide mises = std::sqrt(squares);
  const auto yield = [&](Wide a) {
    return constants[1] + constants[2] * a - constants[3] * std::expm1(-constants[4] * a);
  };
  if (mises <= yield(in[6])) return {in};
  const Wide flowed =
      positive_root([&](Wide x) { return yield(in[6] + x) + 3 * constants[0] * x - mises; });
  Answer answer{Wides(7, in[6] + flowed)};
  for (int i = 0; i < 6; ++i) {
    answer.values[i] = (i < 3 ? mean : 0) + deviator[i] * yield(in[6] + flowed) / mises;
    answer.terms[i] = i < 3 ? yield(in[6] + flowed) : 0;
  }
  return answer;
}

}  // namespace lockstep::test
