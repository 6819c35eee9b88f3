#pragma once

#include <array>

namespace lockstep {

namespace detail {

enum class Model {
  stiffened_gas,
  mie_gruneisen,
  jwl,
  cochran_chan,
  murnaghan,
  birch_murnaghan,
  vinet
};

/// The model, the reference volume, and the model's own constants.
using MaterialRow = std::array<double, 8>;

}  // namespace detail

namespace kernels {

/// One material of an EquationOfState. docs/reference/kernels.md has the formulas. The functions
/// throw Error for constants with which the model has no meaning.
class Material {
 public:
  static Material ideal_gas(double gamma);
  static Material stiffened_gas(double gamma, double p_infinity);
  static Material mie_gruneisen(double rho0, double c0, double s, double gamma0);
  static Material jwl(double rho0, double a, double b, double r1, double r2, double omega);
  static Material cochran_chan(double rho0, double a, double b, double e1, double e2,
                               double gamma0);
  static Material murnaghan(double rho0, double k0, double k0_prime);
  static Material birch_murnaghan(double rho0, double k0, double k0_prime);
  static Material vinet(double rho0, double k0, double k0_prime);

 private:
  template <class Scalar, class Space>
  friend class EquationOfState;

  explicit Material(const detail::MaterialRow& row) : row_(row) {}

  detail::MaterialRow row_;
};

}  // namespace kernels
}  // namespace lockstep
