#include "paths.hpp"

namespace lockstep::cpu {
namespace {

// In units of double, fitted to timings of all four types on the CPUs of docs/performance.md.
// `update` is an estimate. It is the only route for its tasks, so it only weighs on Strassen.
// clang-format off
constexpr Paths with_avx2{{
    //             calls     meetings  tiles     steps     products  reads     writes    far_bytes
    {"direct",    {5.09e-8,  4.65e-8,  1.20e-9,  7.22e-10, 2.21e-11, 5.40e-11, 1.00e-10, 9.55e-12}},
    {"pack-a",    {1.35e-7,  1.58e-7,  7.78e-10, 1.69e-9,  8.00e-12, 3.00e-11, 1.00e-10, 9.56e-12}},
    {"pack-both", {4.12e-7,  1.26e-6,  7.53e-9,  1.30e-9,  1.57e-11, 1.44e-10, 1.04e-10, 3.78e-12}},
    {"shared",    {2.53e-7,  1.19e-5,  1.18e-9,  9.23e-10, 1.77e-11, 2.01e-10, 1.08e-10, 7.42e-12}},
    {"stream",    {5.00e-8,  7.14e-7,  2.12e-10, 1.09e-10, 1.99e-11, 8.68e-11, 1.51e-13, 8.58e-12}},
    {"dot",       {5.52e-8,  5.99e-7,  1.27e-10, 2.79e-11, 6.76e-13, 1.19e-10, 1.51e-13, 7.17e-12}},
    {"update",    {1.00e-7,  1.00e-6,  0,        0,        0,        2.00e-10, 3.00e-10, 6.00e-12}}}};
constexpr Paths with_avx512{{
    {"direct",    {7.50e-8,  1.26e-6,  1.54e-8,  1.12e-9,  1.43e-11, 3.00e-11, 1.75e-10, 6.35e-12}},
    {"pack-a",    {1.58e-7,  1.53e-6,  9.43e-9,  2.07e-9,  1.52e-11, 6.06e-11, 1.00e-10, 5.09e-12}},
    {"pack-both", {2.53e-7,  2.20e-6,  1.24e-8,  4.17e-9,  8.00e-12, 7.43e-11, 1.00e-10, 4.60e-12}},
    {"shared",    {5.00e-8,  2.93e-6,  3.88e-10, 1.30e-9,  1.37e-11, 3.65e-10, 1.78e-10, 2.06e-12}},
    {"stream",    {5.00e-8,  1.27e-6,  3.88e-10, 2.16e-9,  1.41e-11, 4.93e-11, 3.63e-13, 4.21e-12}},
    {"dot",       {6.68e-8,  8.83e-7,  1.59e-8,  1.54e-10, 2.50e-11, 3.57e-11, 3.63e-13, 3.65e-12}},
    {"update",    {1.00e-7,  1.00e-6,  0,        0,        0,        2.00e-10, 3.00e-10, 6.00e-12}}}};
// clang-format on

}  // namespace

Paths default_paths(Isa isa, const Geometry& geometry) {
  const double size = static_cast<double>(geometry.entry_bytes) / sizeof(double);
  const double half_width = isa == Isa::baseline || isa == Isa::neon ? 2 : 1;
  Paths paths = isa == Isa::avx512 ? with_avx512 : with_avx2;
  for (detail::Path& path : paths) {
    path.costs.products *= size * static_cast<double>(geometry.parts) * half_width;
    path.costs.reads *= size;
    path.costs.writes *= size;
  }
  return paths;
}

}  // namespace lockstep::cpu
