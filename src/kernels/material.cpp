#include <algorithm>
#include <cmath>
#include <initializer_list>

#include <lockstep/core/error.hpp>
#include <lockstep/kernels/material.hpp>

#include "core/formatted.hpp"

namespace lockstep::kernels {
namespace {

using detail::Model;

struct Constant {
  const char* name;
  double value;
  double above = -HUGE_VAL;
};

void check(const char* model, std::initializer_list<Constant> constants) {
  for (const auto& [name, value, above] : constants) {
    if (std::isfinite(value) && value > above) continue;
    throw Error(detail::formatted(
        "lockstep::kernels::Material::{}: {} is {:g}; it must be finite{}", model, name, value,
        std::isfinite(above) ? detail::formatted(" and above {:g}", above) : ""));
  }
}

detail::MaterialRow row(Model model, double rho0, std::initializer_list<double> constants) {
  detail::MaterialRow result{static_cast<double>(model), 1 / rho0};
  std::ranges::copy(constants, result.begin() + 2);
  return result;
}

void check_solid(const char* model, double rho0, double k0, double k0_prime) {
  check(model, {{"rho0", rho0, 0}, {"k0", k0, 0}, {"k0_prime", k0_prime, 0}});
}

}  // namespace

Material Material::ideal_gas(double gamma) {
  check("ideal_gas", {{"gamma", gamma, 1}});
  return stiffened_gas(gamma, 0);
}

Material Material::stiffened_gas(double gamma, double p_infinity) {
  check("stiffened_gas", {{"gamma", gamma, 1}, {"p_infinity", p_infinity}});
  return Material(row(Model::stiffened_gas, 1, {gamma, p_infinity}));
}

Material Material::mie_gruneisen(double rho0, double c0, double s, double gamma0) {
  check("mie_gruneisen", {{"rho0", rho0, 0}, {"c0", c0, 0}, {"s", s}, {"gamma0", gamma0}});
  return Material(row(Model::mie_gruneisen, rho0, {rho0 * c0 * c0, s, gamma0, rho0}));
}

Material Material::jwl(double rho0, double a, double b, double r1, double r2, double omega) {
  check("jwl",
        {{"rho0", rho0, 0}, {"a", a}, {"b", b}, {"r1", r1, 0}, {"r2", r2, 0}, {"omega", omega}});
  return Material(row(Model::jwl, rho0, {a / r1, b / r2, r1, r2, omega}));
}

Material Material::cochran_chan(double rho0, double a, double b, double e1, double e2,
                                double gamma0) {
  check("cochran_chan",
        {{"rho0", rho0, 0}, {"a", a}, {"b", b}, {"e1", e1, 1}, {"e2", e2, 1}, {"gamma0", gamma0}});
  // With the reference energy multiplied out, the pressure is two powers and two linear terms.
  const double of_a = gamma0 / (e1 - 1);
  const double of_b = gamma0 / (e2 - 1);
  return Material(row(Model::cochran_chan, rho0,
                      {a * (1 - of_a), b * (1 - of_b), e1, e2, gamma0, a * of_a - b * of_b}));
}

Material Material::murnaghan(double rho0, double k0, double k0_prime) {
  check_solid("murnaghan", rho0, k0, k0_prime);
  return Material(row(Model::murnaghan, rho0, {k0, k0_prime, k0 / k0_prime}));
}

Material Material::birch_murnaghan(double rho0, double k0, double k0_prime) {
  check_solid("birch_murnaghan", rho0, k0, k0_prime);
  return Material(row(Model::birch_murnaghan, rho0, {k0, 0.75 * (k0_prime - 4)}));
}

Material Material::vinet(double rho0, double k0, double k0_prime) {
  check_solid("vinet", rho0, k0, k0_prime);
  return Material(row(Model::vinet, rho0, {k0, 1.5 * (k0_prime - 1)}));
}

}  // namespace lockstep::kernels
