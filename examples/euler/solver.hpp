#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <variant>

#include <lockstep/flow/transform.hpp>

#include "scheme.hpp"

namespace euler {

/// The strategy of the flux kernel, which has all the branches.
using Strategy = std::variant<decltype(lockstep::branching), decltype(lockstep::flattened),
                              decltype(lockstep::skipping), decltype(lockstep::regrouped),
                              decltype(lockstep::autotuned)>;

/// Four quantities in each cell or face.
using Grid = Kokkos::View<double** [4], Kokkos::LayoutLeft>;

/// Ghost cells repeat the nearest real cell, which lets waves leave.
struct FillGhosts {
  static constexpr int halo = 2;
  Grid cells;
  int n;

  KOKKOS_FUNCTION void operator()(int index) const {
    const int i = index % (n + 2 * halo);
    const int j = index / (n + 2 * halo);
    const auto inside = [&](int k) { return k < halo ? halo : k < n + halo ? k : n + halo - 1; };
    if (inside(i) == i && inside(j) == j) return;
    for (int q = 0; q < 4; ++q) cells(i, j, q) = cells(inside(i), inside(j), q);
  }
};

/// Advances density, momenta and energy on n x n cells of the unit square.
class Solver {
 public:
  Solver(Grid conserved, Strategy strategy)
      : n_(conserved.extent_int(0)),
        strategy_(std::move(strategy)),
        now_(std::move(conserved)),
        start_("start", n_, n_),
        primitive_("primitive", n_ + 2 * halo, n_ + 2 * halo),
        x_flux_("x flux", n_ + 1, n_),
        y_flux_("y flux", n_, n_ + 1) {}

  /// Returns the number of steps.
  int advance(double duration) {
    constexpr double courant = 0.6;
    int steps = 0;
    for (; duration > 0; ++steps) {
      Kokkos::deep_copy(space_, start_, now_);
      find_fluxes();
      double fastest = 0;
      Kokkos::deep_copy(space_, fastest, fastest_);
      space_.fence();
      if (!std::isfinite(fastest)) throw std::runtime_error("a pressure has become negative");

      const double dt = std::min(duration, courant / (n_ * fastest));
      apply({dt * n_, 0});
      find_fluxes();
      apply({dt * n_, 0.5});
      duration -= dt;
    }
    space_.fence();
    return steps;
  }

 private:
  static constexpr int halo = FillGhosts::halo;
  using Field = Kokkos::View<double**, Kokkos::LayoutStride>;
  using Span = std::pair<int, int>;

  static Field field(const Grid& grid, int q) {
    return Kokkos::subview(grid, Kokkos::ALL, Kokkos::ALL, q);
  }

  void find_fluxes() const {
    using lockstep::stencil;
    const Span real{halo, n_ + halo};
    const Span all{0, n_ + 2 * halo};
    const auto cells = [&](Span x, Span y, int q) {
      return Field(Kokkos::subview(primitive_, x, y, q));
    };
    lockstep::transform(
        "primitives", space_, lockstep::flattened, Primitives{},
        lockstep::inputs(field(now_, 0), field(now_, 1), field(now_, 2), field(now_, 3)),
        lockstep::outputs(cells(real, real, 0), cells(real, real, 1), cells(real, real, 2),
                          cells(real, real, 3), lockstep::max_into(fastest_)));
    Kokkos::parallel_for("ghosts", Kokkos::RangePolicy<>(space_, 0, primitive_.size() / 4),
                         FillGhosts{primitive_, n_});

    const auto sweep = [&](const char* label, FaceFlux kernel, Span x, Span y, const Grid& flux) {
      const int across = 1 + kernel.dj;
      const int along = 2 - kernel.dj;
      const auto in = lockstep::inputs(stencil(cells(x, y, 0)), stencil(cells(x, y, across)),
                                       stencil(cells(x, y, along)), stencil(cells(x, y, 3)));
      const auto out = lockstep::outputs(field(flux, 0), field(flux, across), field(flux, along),
                                         field(flux, 3));
      std::visit(
          [&](auto strategy) { lockstep::transform(label, space_, strategy, kernel, in, out); },
          strategy_);
    };
    sweep("x flux", {1, 0}, all, real, x_flux_);
    sweep("y flux", {0, 1}, real, all, y_flux_);
  }

  void apply(Stage stage) const {
    for (int q = 0; q < 4; ++q) {
      lockstep::transform(
          "stage", space_, lockstep::flattened, stage,
          lockstep::inputs(field(start_, q), field(now_, q), lockstep::stencil(field(x_flux_, q)),
                           lockstep::stencil(field(y_flux_, q))),
          lockstep::outputs(field(now_, q)));
    }
  }

  Kokkos::DefaultExecutionSpace space_;
  int n_;
  Strategy strategy_;
  Grid now_, start_, primitive_, x_flux_, y_flux_;
  Kokkos::View<double> fastest_{"fastest"};
};

}  // namespace euler
