#pragma once

// Rodas5P of Steinebach (2023): stiffly accurate, so its last stage is the error estimate. The
// coefficients are in Hairer and Wanner's form, which needs no product with the Jacobian.

#include <lockstep/ode/detail/derivatives.hpp>
#include <lockstep/ode/detail/one_step.hpp>

namespace lockstep::detail::ode {

struct Rodas5P {
  static constexpr int stages = 8;
  static constexpr int listed = 6;  ///< each later state is the one before plus its stage
  static constexpr double gamma = 0.21193756319429014;

  double nodes[stages];
  double of_time[stages];
  double a[listed][stages];
  double c[stages][stages];

  LOCKSTEP_INLINE static const Rodas5P& coefficients() {
    static constexpr Rodas5P all{
        .nodes = {0, 0.6358126895828704, 0.4095798393397535, 0.9769306725060716, 0.4288403609558664,
                  1, 1, 1},
        .of_time = {gamma, -0.42387512638858027, -0.3384627126235924, 1.8046452872882734,
                    2.325825639765069},
        .a = {{},
              {3},
              {2.849394379747939, 0.45842242204463923},
              {-6.954028509809101, 2.489845061869568, -10.358996098473584},
              {2.8029986275628964, 0.5072464736228206, -0.3988312541770524, -0.04721187230404641},
              {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256,
               0.030198172008377946}},
        .c = {{},
              {-14.155112264123755},
              {-17.97296035885952, -2.859693295451294},
              {147.12150275711716, -1.41221402718213, 71.68940251302358},
              {165.43517024871676, -0.4592823456491126, 42.90938336958603, -5.961986721573306},
              {24.854864614690072, -3.0009227002832186, 47.4931110020768, 5.5814197821558125,
               -0.6610691825249471},
              {30.91273214028599, -3.1208243349937974, 77.79954646070892, 34.28646028294783,
               -19.097331116725623, -28.087943162872662},
              {37.80277123390563, -3.2571969029072276, 112.26918849496327, 66.9347231244047,
               -40.06618937091002, -54.66780262877968, -9.48861652309627}}};
    return all;
  }
};

template <class System>
struct Rosenbrock {
  using T = typename System::T;
  static constexpr int most = System::most;
  static constexpr int stages = Rodas5P::stages;
  static constexpr bool keeps_jacobian = false;

  template <class Real>
  struct State {
    Progress<Real> progress;
    Real y[most];
    Controller<Real> controller;
  };

  template <class Real, class Matrices>
  LOCKSTEP_FLAT static void step(const System& system, const Matrices& matrices,
                                 State<Real>& state) {
    constexpr int listed = Rodas5P::listed;
    const Rodas5P& method = Rodas5P::coefficients();
    Progress<Real>& progress = state.progress;
    typename Matrices::template Stored<Real, keeps_jacobian> stored;
    Real k[stages][most];
    Real z[most] = {};
    [[maybe_unused]] Real drift[System::is_autonomous ? 1 : most] = {};  // of the rates with time
    Real residuals[2][most] = {};  // of the last two stages, which are iterations at the step's end
    Real taken = 0;
    Real per_step = 0;
    each_stage<System, stages>([&](int s) {
      ascend(system.all(), [&](int i) {
        if (s == 0) z[i] = state.y[i];
        if (s > 0 && s < listed) z[i] = state.y[i] + weighted_sum<System>(method.a[s], k, i, s);
        if (s >= listed) z[i] += k[s - 1][i];
        if (s == stages - 1) z[i] = system.nudged(i, z[i], residuals[0][i]);
      });
      const Real t = system.time_after(progress.elapsed + T(method.nodes[s]) * taken);
      if (matrices.is_busy()) system.evaluate(progress.cell, t, z, k[s]);
      if (s == 0) {
        begin_step(system, progress, state.y, k[0]);
        taken = next_step(system, progress);
        per_step = system.direction() / taken;
        matrices.prepare(system, stored, StepStart<Real>{progress.cell, t, state.y, taken},
                         per_step * T(1 / Rodas5P::gamma), true, true);
        if constexpr (!System::is_autonomous) {
          if (matrices.is_busy()) {
            differentiate_in_time(system, StepStart<Real>{progress.cell, t, state.y, taken}, k[0],
                                  drift);
          }
        }
      }
      ascend(system.all(), [&](int i) {
        if (s > 0) k[s][i] += per_step * weighted_sum<System>(method.c[s], k, i, s);
        if constexpr (!System::is_autonomous) {
          k[s][i] += system.direction() * T(method.of_time[s]) * taken * drift[i];
        }
        if (s == stages - 2) residuals[0][i] = system.direction() * taken * k[s][i];
        if (s == stages - 1) residuals[1][i] = system.direction() * taken * k[s][i];
      });
      matrices.solve(system, stored, k[s]);
    });
    // Summed anew, so that the nudge leaves no trace in what the rates conserve.
    ascend(system.all(), [&](int i) {
      z[i] = state.y[i] + (weighted_sum<System>(method.a[listed - 1], k, i, listed - 1) + k[5][i] +
                           k[6][i] + k[7][i]);
    });
    progress.evaluations += +stages;
    ++progress.jacobians;
    const auto error = [&](int i) -> Real {
      const Real& last = k[stages - 1][i];
      return lockstep::select(system.stagnates(i, z[i], residuals[1][i], residuals[0][i]),
                              residuals[1][i], last);
    };
    state.controller.judge(system, progress, taken, state.y, z, error, T(0.5));
    limit_steps(system, progress);
  }
};

}  // namespace lockstep::detail::ode
