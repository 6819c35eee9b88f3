#include "flow/gas.hpp"

namespace lockstep::perf {
namespace {

using Wide = long double;
using Vector = std::array<Wide, 5>;

/// In Sweby's form: a function of the ratio of the slopes.
Wide limiter_function(Limiter kind, Wide r) {
  if (kind == Limiter::minmod) return std::min<Wide>(1, r);
  if (kind == Limiter::van_leer) return 2 * r / (1 + r);
  if (kind == Limiter::monotonized_central) return std::min({2 * r, (1 + r) / 2, 2.0L});
  return std::max(std::min<Wide>(2 * r, 1), std::min<Wide>(r, 2));
}

struct Side {
  Wide rho, u, v, w, p, sound, energy;

  Side(const double* primitive, Wide gamma)
      : rho(primitive[0]),
        u(primitive[1]),
        v(primitive[2]),
        w(primitive[3]),
        p(primitive[4]),
        sound(std::sqrt(gamma * p / rho)),
        energy(p / (gamma - 1) + rho * (u * u + v * v + w * w) / 2) {}

  [[nodiscard]] Vector flux() const {
    return {rho * u, rho * u * u + p, rho * u * v, rho * u * w, u * (energy + p)};
  }

  /// F + s (U* - U): the jump condition across this side's wave.
  [[nodiscard]] Vector star_flux(Wide s, Wide s_star) const {
    const Vector conserved{rho, rho * u, rho * v, rho * w, energy};
    const Vector per_mass{1, s_star, v, w,
                          energy / rho + (s_star - u) * (s_star + p / (rho * (s - u)))};
    Vector result = flux();
    for (std::size_t q = 0; q < result.size(); ++q) {
      result[q] += s * (rho * (s - u) / (s - s_star) * per_mass[q] - conserved[q]);
    }
    return result;
  }
};

}  // namespace

FlowAnswer limited_slope(Limiter kind, Wide backward, Wide forward) {
  if (backward * forward <= 0) return {{}, {}, 0};
  const auto slope = static_cast<double>(limiter_function(kind, backward / forward) * forward);
  return {{slope}, {std::abs(slope)}, forward > 0 ? 1.0 : 2.0};
}

FlowAnswer hllc_flux(const FlowInputs& face, double gamma) {
  const Side l(face.data(), gamma);
  const Side r(&face[5], gamma);
  const Wide s_l = std::min(l.u - l.sound, r.u - r.sound);
  const Wide s_r = std::max(l.u + l.sound, r.u + r.sound);
  const Wide s_star = (r.p - l.p + l.rho * l.u * (s_l - l.u) - r.rho * r.u * (s_r - r.u)) /
                      (l.rho * (s_l - l.u) - r.rho * (s_r - r.u));
  const Wide scale = std::max({-s_l, s_r, Wide{1}}) * (l.rho + r.rho + l.energy + r.energy);
  const auto answer = [&](const Vector& flux, double path) {
    FlowAnswer result{{}, {}, path};
    result.scales.fill(static_cast<double>(scale));
    std::ranges::transform(flux, result.outputs.begin(),
                           [](Wide f) { return static_cast<double>(f); });
    return result;
  };
  if (s_l >= 0) return answer(l.flux(), 0);
  if (s_r <= 0) return answer(r.flux(), 3);
  return s_star >= 0 ? answer(l.star_flux(s_l, s_star), 1) : answer(r.star_flux(s_r, s_star), 2);
}

}  // namespace lockstep::perf
