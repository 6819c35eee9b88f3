#pragma once

// Five problems of the Test Set for IVP Solvers (Mazzia and Magherini, University of Bari), with
// its reference values. `scale` is the size below which the error of an unknown counts as absolute.

#include <Kokkos_Core.hpp>

#include <array>
#include <cstdint>

namespace lockstep::test::ode {

struct Robertson {
  static constexpr int unknowns = 3;
  static constexpr bool is_autonomous = true;
  static constexpr double end = 1e11;
  static constexpr double scale = 1e-10;
  static constexpr std::array start{1.0, 0.0, 0.0};
  static constexpr std::array reference{0.2083340149701255e-7, 0.8333360770334713e-13,
                                        0.9999999791665050};

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int /*cell*/, Real /*t*/, const Real* y, Real* f) const {
    f[0] = -0.04 * y[0] + 1e4 * y[1] * y[2];
    f[2] = 3e7 * y[1] * y[1];
    f[1] = -f[0] - f[2];
  }
};

/// With its own Jacobian, and for plain numbers only.
struct VanDerPol {
  static constexpr int unknowns = 2;
  static constexpr double end = 2;
  static constexpr double scale = 1;
  static constexpr std::array start{2.0, 0.0};
  static constexpr std::array reference{0.1706167732170483e1, -0.8928097010247975};

  KOKKOS_FUNCTION void operator()(std::int64_t /*cell*/, double /*t*/, const double* y,
                                  double* f) const {
    f[0] = y[1];
    f[1] = 1e6 * ((1 - y[0] * y[0]) * y[1] - y[0]);
  }
  KOKKOS_FUNCTION static void jacobian(std::int64_t /*cell*/, double /*t*/, const double* y,
                                       double* entries) {
    entries[1] = 1;
    entries[2] = -1e6 * (2 * y[0] * y[1] + 1);
    entries[3] = 1e6 * (1 - y[0] * y[0]);
  }
};

/// It takes dual numbers, but no lanes.
struct Oregonator {
  static constexpr int unknowns = 3;
  static constexpr double end = 360;
  static constexpr double scale = 1;
  static constexpr std::array start{1.0, 2.0, 3.0};
  static constexpr std::array reference{0.1000814870318523e1, 0.1228178521549917e4,
                                        0.1320554942846706e3};

  template <class Real>
  KOKKOS_FUNCTION void operator()(std::int64_t /*cell*/, Real /*t*/, const Real* y, Real* f) const {
    f[0] = 77.27 * (y[1] + y[0] * (1 - 8.375e-6 * y[0] - y[1]));
    f[1] = (y[2] - (1 + y[0]) * y[1]) / 77.27;
    f[2] = 0.161 * (y[0] - y[2]);
  }
};

/// For plain numbers only, so its Jacobian comes from differences.
struct Hires {
  static constexpr int unknowns = 8;
  static constexpr double end = 321.8122;
  static constexpr double scale = 1e-4;
  static constexpr std::array start{1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0057};
  static constexpr std::array reference{
      0.7371312573325668e-3, 0.1442485726316185e-3, 0.5888729740967575e-4, 0.1175651343283149e-2,
      0.2386356198831331e-2, 0.6238968252742796e-2, 0.2849998395185769e-2, 0.2850001604814231e-2};

  KOKKOS_FUNCTION void operator()(std::int64_t /*cell*/, double /*t*/, const double* y,
                                  double* f) const {
    f[0] = -1.71 * y[0] + 0.43 * y[1] + 8.32 * y[2] + 0.0007;
    f[1] = 1.71 * y[0] - 8.75 * y[1];
    f[2] = -10.03 * y[2] + 0.43 * y[3] + 0.035 * y[4];
    f[3] = 8.32 * y[1] + 1.71 * y[2] - 1.12 * y[3];
    f[4] = -1.745 * y[4] + 0.43 * (y[5] + y[6]);
    f[6] = 280 * y[5] * y[7] - 1.81 * y[6];
    f[5] = -280 * y[5] * y[7] + 0.69 * y[3] + 1.71 * y[4] - 0.43 * y[5] + 0.69 * y[6];
    f[7] = -f[6];
  }
};

/// Verwer's 25 reactions of air pollution. Its 20 unknowns make it a large system.
struct Pollution {
  static constexpr int unknowns = 20;
  static constexpr bool is_autonomous = true;
  static constexpr double end = 60;
  static constexpr double scale = 1e-6;
  static constexpr std::array<double, unknowns> start{0, 0.2, 0, 0.04, 0, 0, 0.1,   0.3, 0.01, 0,
                                                      0, 0,   0, 0,    0, 0, 0.007, 0,   0,    0};
  static constexpr std::array reference{
      0.5646255480022769e-1, 0.1342484130422339,    0.4139734331099427e-8, 0.5523140207484359e-2,
      0.2018977262302196e-6, 0.1464541863493966e-6, 0.7784249118997964e-1, 0.3245075353396018,
      0.7494013383880406e-2, 0.1622293157301561e-7, 0.1135863833257075e-7, 0.2230505975721359e-2,
      0.2087162882798630e-3, 0.1396921016840158e-4, 0.8964884856898295e-2, 0.4352846369330103e-17,
      0.6899219696263405e-2, 0.1007803037365946e-3, 0.1772146513969984e-5, 0.5682943292316392e-4};

  template <class Int, class Real>
  KOKKOS_FUNCTION void operator()(Int /*cell*/, Real /*t*/, const Real* y, Real* f) const {
    struct Reaction {
      double constant;
      int from[2];  ///< counted from 1, with 0 for none
      int to[3];
    };
    static constexpr Reaction reactions[] = {
        {0.35, {1}, {2, 3}},       {26.6, {2, 4}, {1}},      {12300, {5, 2}, {1, 6}},
        {8.6e-4, {7}, {5, 5, 8}},  {8.2e-4, {7}, {8}},       {15000, {7, 6}, {5, 8}},
        {1.3e-4, {9}, {5, 8, 10}}, {24000, {9, 6}, {11}},    {16500, {11, 2}, {1, 10, 12}},
        {9000, {11, 1}, {13}},     {0.022, {13}, {1, 11}},   {12000, {10, 2}, {1, 14}},
        {1.88, {14}, {5, 7}},      {16300, {1, 6}, {15}},    {4.8e6, {3}, {4}},
        {3.5e-4, {4}, {16}},       {0.0175, {4}, {3}},       {1e8, {16}, {6, 6}},
        {4.44e11, {16}, {3}},      {1240, {17, 6}, {5, 18}}, {2.1, {19}, {2}},
        {5.78, {19}, {1, 3}},      {0.0474, {1, 4}, {19}},   {1780, {19, 1}, {20}},
        {3.12, {20}, {1, 19}}};
    for (int i = 0; i < unknowns; ++i) f[i] = 0;
    for (const Reaction& reaction : reactions) {
      Real rate = reaction.constant * y[reaction.from[0] - 1];
      if (reaction.from[1] > 0) rate *= y[reaction.from[1] - 1];
      for (const int species : reaction.from) {
        if (species > 0) f[species - 1] -= rate;
      }
      for (const int species : reaction.to) {
        if (species > 0) f[species - 1] += rate;
      }
    }
  }
};

}  // namespace lockstep::test::ode
