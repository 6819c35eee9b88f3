#include "costs.hpp"

#include <stdexcept>
#include <string>
#include <string_view>

namespace lockstep::detail::gpu {
namespace {

struct Row {
  std::string_view engine;
  char type;
  std::string_view path;
  Costs costs;
};

// Fitted to the routes' times on an H200, over `lockstep tune`'s products and the shape suite.
// clang-format off
constexpr Row measured[] = {
    //                               calls     meetings  tiles     steps     products  reads     writes    far_bytes
    {"cuda-fma",    'c', "128x64",  {4.28e-6,  2.44e-6,  5.67e-6,  2.55e-7,  1.57e-12, 7.06e-12, 8.55e-11, 2.28e-15}},
    {"cuda-fma",    'c', "16x16",   {4.20e-6,  4.61e-6,  2.45e-6,  8.86e-9,  8.81e-12, 2.69e-11, 8.29e-11, 3.06e-14}},
    {"cuda-fma",    'c', "64x16",   {4.61e-6,  3.61e-6,  2.59e-6,  5.10e-9,  6.28e-12, 1.64e-11, 9.92e-11, 9.23e-14}},
    {"cuda-fma",    'c', "update",  {4.40e-6,  0,        0,        0,        0,        0,        0,        2.24e-13}},
    {"cuda-fma",    'c', "vector",  {3.32e-6,  3.38e-6,  4.47e-8,  6.18e-9,  7.99e-14, 4.02e-13, 2.59e-12, 2.28e-13}},
    {"cuda-fma",    'd', "64x64",   {2.36e-6,  3.63e-6,  2.28e-6,  6.98e-9,  1.23e-11, 3.08e-12, 8.91e-11, 7.04e-14}},
    {"cuda-fma",    'd', "update",  {4.42e-6,  0,        0,        0,        0,        0,        0,        2.14e-13}},
    {"cuda-fma",    'd', "vector",  {3.71e-6,  2.97e-6,  0,        4.93e-9,  0,        0,        0,        2.06e-13}},
    {"cuda-fma",    's', "128x16",  {5.89e-6,  3.11e-6,  1.91e-6,  2.26e-9,  7.38e-12, 1.50e-11, 7.03e-11, 7.27e-14}},
    {"cuda-fma",    's', "128x64",  {6.97e-6,  3.48e-6,  1.11e-6,  6.35e-9,  4.81e-12, 4.14e-12, 1.59e-10, 8.54e-15}},
    {"cuda-fma",    's', "32x16",   {4.55e-6,  4.58e-6,  2.14e-6,  1.35e-8,  8.05e-12, 1.41e-11, 6.19e-11, 8.52e-14}},
    {"cuda-fma",    's', "64x64",   {5.86e-6,  4.14e-6,  8.47e-7,  3.46e-9,  6.14e-12, 1.54e-13, 1.36e-10, 1.74e-15}},
    {"cuda-fma",    's', "update",  {4.32e-6,  0,        0,        0,        0,        0,        0,        3.05e-13}},
    {"cuda-fma",    's', "vector",  {3.96e-6,  3.06e-6,  2.65e-8,  3.69e-9,  6.43e-12, 1.61e-13, 2.10e-12, 2.00e-13}},
    {"cuda-fma",    'z', "32x32",   {3.09e-6,  3.38e-6,  1.47e-6,  8.03e-9,  1.26e-11, 1.64e-10, 1.05e-10, 7.25e-14}},
    {"cuda-fma",    'z', "update",  {4.13e-6,  0,        0,        0,        0,        0,        0,        1.76e-13}},
    {"cuda-fma",    'z', "vector",  {2.87e-6,  2.83e-6,  0,        8.25e-9,  6.22e-13, 0,        0,        2.46e-13}},
    {"cuda-tensor", 'd', "128x128", {3.47e-6,  6.73e-6,  4.35e-6,  6.44e-8,  0,        1.82e-11, 1.25e-10, 0}},
    {"cuda-tensor", 'd', "128x64",  {4.84e-6,  5.25e-6,  2.24e-6,  5.70e-9,  3.21e-12, 3.21e-11, 1.19e-10, 6.74e-14}},
    {"cuda-tensor", 'd', "128x32",  {4.55e-6,  4.11e-6,  1.63e-6,  4.51e-9,  3.20e-12, 2.96e-11, 1.12e-10, 1.30e-13}},
    {"cuda-tensor", 'd', "32x64",   {5.05e-6,  3.20e-6,  1.99e-6,  4.50e-9,  2.53e-12, 3.42e-11, 0,        8.54e-14}},
    {"cuda-tensor", 'd', "16x16",   {6.24e-6,  1.76e-6,  8.33e-7,  1.86e-9,  4.22e-12, 6.70e-11, 5.01e-13, 1.56e-13}},
    {"cuda-tensor", 'd', "64x16",   {4.40e-6,  3.28e-6,  1.80e-6,  2.01e-9,  4.97e-12, 3.85e-11, 0,        1.16e-13}},
    {"cuda-tensor", 'd', "64x32",   {4.74e-6,  3.51e-6,  1.29e-6,  2.31e-9,  3.53e-12, 3.28e-11, 7.22e-11, 1.28e-13}},
    {"cuda-tensor", 'd', "64x64",   {4.64e-6,  4.29e-6,  1.55e-6,  4.31e-9,  3.65e-12, 1.70e-11, 1.31e-10, 8.55e-14}},
    {"cuda-tensor", 'd', "update",  {4.38e-6,  0,        0,        0,        0,        0,        0,        2.12e-13}},
    {"cuda-tensor", 'd', "vector",  {3.83e-6,  2.89e-6,  4.29e-8,  4.39e-9,  8.53e-14, 3.48e-13, 1.12e-12, 1.99e-13}},
    {"cuda-tensor", 'z', "16x16",   {5.72e-6,  3.55e-6,  1.85e-6,  6.05e-9,  4.36e-12, 6.87e-11, 1.22e-11, 8.66e-14}},
    {"cuda-tensor", 'z', "32x64",   {6.20e-6,  5.15e-6,  2.47e-6,  1.17e-8,  3.28e-12, 5.95e-11, 2.31e-10, 5.32e-14}},
    {"cuda-tensor", 'z', "64x32",   {6.36e-6,  3.70e-6,  2.67e-6,  1.88e-8,  3.27e-12, 5.10e-11, 2.54e-10, 3.41e-14}},
    {"cuda-tensor", 'z', "64x8",    {6.75e-6,  3.10e-6,  1.70e-6,  4.50e-9,  4.65e-12, 7.49e-11, 1.01e-11, 9.55e-14}},
    {"cuda-tensor", 'z', "update",  {4.06e-6,  0,        0,        0,        0,        0,        0,        1.76e-13}},
    {"cuda-tensor", 'z', "vector",  {2.86e-6,  2.71e-6,  3.17e-8,  8.32e-9,  6.23e-14, 8.85e-13, 2.97e-12, 2.38e-13}},
};
// clang-format on

}  // namespace

Path UsualCosts::of(const char* path) const {
  for (const Row& row : measured) {
    if (row.engine == engine && row.type == type && row.path == path) return {path, row.costs};
  }
  throw std::logic_error(std::string("no costs for ") + engine + ' ' + type + ' ' + path);
}

}  // namespace lockstep::detail::gpu
