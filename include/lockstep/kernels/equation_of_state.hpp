#pragma once

#include <vector>

#include <lockstep/kernels/detail/eos_models.hpp>
#include <lockstep/kernels/detail/precision.hpp>
#include <lockstep/kernels/detail/table.hpp>
#include <lockstep/kernels/material.hpp>

namespace lockstep::kernels {

template <class Real>
struct PressureAndSound {
  Real p, c;
};

/// Pressure and sound speed, from a material's position in the list, density and specific internal
/// energy. Both are NaN for a position outside the list. Where a model is unstable, c is NaN.
///
/// Scalar is the type of the Views that it will run on, in the execution space Space.
template <class Scalar, class Space = Kokkos::DefaultExecutionSpace>
class EquationOfState {
 public:
  /// It waits for `space`.
  EquationOfState(const Space& space, const std::vector<Material>& materials) {
    std::vector<double> entries;
    for (const Material& m : materials) entries.insert(entries.end(), m.row_.begin(), m.row_.end());
    // Positions outside the list read this row.
    entries.resize(entries.size() + columns, detail::not_a_number<double>);
    table_ = detail::make_table<Scalar>("Lockstep::materials", space, entries, columns);
  }

  template <class Flow, class Int, class Real>
  KOKKOS_FUNCTION PressureAndSound<Real> operator()(Flow flow, Int material, Real rho, Real e) const {
    using detail::Model;
    const int unknown = table_.extent_int(0) - 1;
    const Int row = flow.select(material >= 0 && material < unknown, material, unknown);
    const Real model = flow.load(table_, row, 0);
    const auto is = [&](Model candidate) { return model == static_cast<int>(candidate); };

    // Every row has every column, so the models can share one set of loads.
    detail::Constants<Real> k;
    LOCKSTEP_UNROLL
    for (int i = 0; i < columns - 2; ++i) k[i] = flow.load(table_, row, i + 2);

    const Real volume0 = flow.load(table_, row, 1);
    const Real compression = rho * volume0;
    const detail::Matter<Real> m{rho, e, compression, 1 / compression};
    const detail::Response<Real> response = flow.match(
        when(is(Model::mie_gruneisen), [&](auto f) { return detail::mie_gruneisen(f, m, k); }),
        when(is(Model::jwl), [&](auto f) { return detail::jwl(f, m, k); }),
        when(is(Model::cochran_chan), [&](auto f) { return detail::cochran_chan(f, m, k); }),
        when(is(Model::murnaghan), [&](auto f) { return detail::murnaghan(f, m, k); }),
        when(is(Model::birch_murnaghan), [&](auto f) { return detail::birch_murnaghan(f, m, k); }),
        when(is(Model::vinet), [&](auto f) { return detail::vinet(f, m, k); }),
        otherwise([&](auto) { return detail::stiffened_gas(m, k); }));
    return {response.p, lockstep::sqrt(response.modulus * m.expansion * volume0)};
  }

 private:
  static constexpr int columns = std::tuple_size_v<detail::MaterialRow>;

  detail::Table<Scalar, Space> table_;
};

}  // namespace lockstep::kernels
