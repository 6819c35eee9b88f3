#pragma once

#include <type_traits>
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
    std::vector<Scalar> entries;
    for (const Material& m : materials) entries.insert(entries.end(), m.row_.begin(), m.row_.end());
    // Positions outside the list read this row.
    entries.resize(entries.size() + columns, detail::not_a_number<Scalar>);
    table_ = detail::make_table("Lockstep::materials", space, entries);
  }

  template <class Flow, class Int, class Real>
  KOKKOS_FUNCTION PressureAndSound<Real> operator()(Flow flow, Int material, Real rho,
                                                    Real e) const {
    using detail::Model;
    const unsigned count = table_.extent_int(0) / columns - 1;
    const Int row = columns * Int(lockstep::min(detail::as_unsigned(material), count));
    const Real model = flow.load(table_, row);
    const auto is = [&](Model candidate) { return model == static_cast<int>(candidate); };

    const auto k = constants<Real>(flow, row + 2);
    const Real volume0 = flow.load(table_, row + 1);
    const Real compression = rho * volume0;
    const Real expansion = 1 / compression;
    const detail::EosInput<Real> m{rho, e, compression, expansion, volume0};
    const detail::EosResult<Real> response = flow.match(
        when(is(Model::mie_gruneisen), [&](auto f) { return detail::mie_gruneisen(f, m, k); }),
        when(is(Model::jwl), [&](auto f) { return detail::jwl(f, m, k); }),
        when(is(Model::cochran_chan), [&](auto f) { return detail::cochran_chan(f, m, k); }),
        when(is(Model::murnaghan), [&](auto f) { return detail::murnaghan(f, m, k); }),
        when(is(Model::birch_murnaghan), [&](auto f) { return detail::birch_murnaghan(f, m, k); }),
        when(is(Model::vinet), [&](auto f) { return detail::vinet(f, m, k); }),
        otherwise([&](auto f) { return detail::stiffened_gas(f, m, k); }));
    return {response.p, lockstep::sqrt(response.sound_squared)};
  }

 private:
  static constexpr int columns = std::tuple_size_v<detail::MaterialRow>;

  /// A single element reads what its model needs. Lanes read a whole row, once for all models.
  template <class Real, class Flow, class Int>
  [[nodiscard]] LOCKSTEP_FLAT auto constants([[maybe_unused]] Flow flow, Int first) const {
    if constexpr (std::is_same_v<Real, Scalar>) {
      return &table_(first);
    } else {
      Kokkos::Array<Real, columns - 2> row;
      LOCKSTEP_UNROLL
      for (int i = 0; i < columns - 2; ++i) row[i] = flow.load(table_, first + i);
      return row;
    }
  }

  Kokkos::View<const Scalar*, typename Space::memory_space> table_;
};

}  // namespace lockstep::kernels
