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

// Fitted to the routes' times on an H200, over the shape suite and several hundred random products.
// clang-format off
constexpr Row measured[] = {
    //                               calls     meetings  tiles     steps     products  reads     writes    far_bytes
    {"cuda-fma",    'c', "128x64",  {3.90e-6,  6.07e-6,  4.96e-6,  2.43e-7,  1.68e-12, 1.38e-11, 5.06e-11, 6.03e-14}},
    {"cuda-fma",    'c', "16x16",   {3.88e-6,  3.59e-6,  1.38e-6,  6.83e-9,  8.98e-12, 1.86e-11, 1.71e-10, 1.14e-13}},
    {"cuda-fma",    'c', "64x16",   {3.80e-6,  3.96e-6,  2.34e-6,  1.17e-8,  6.39e-12, 8.56e-12, 2.42e-11, 5.89e-15}},
    {"cuda-fma",    'c', "update",  {4.40e-6,  0,        0,        0,        0,        0,        0,        2.24e-13}},
    {"cuda-fma",    'c', "vector",  {5.57e-6,  5.01e-6,  1.50e-6,  0,        0,        0,        0,        2.52e-13}},
    {"cuda-fma",    'd', "64x64",   {2.36e-6,  3.63e-6,  2.28e-6,  6.98e-9,  1.23e-11, 3.08e-12, 8.91e-11, 7.04e-14}},
    {"cuda-fma",    'd', "update",  {4.42e-6,  0,        0,        0,        0,        0,        0,        2.14e-13}},
    {"cuda-fma",    'd', "vector",  {3.71e-6,  2.97e-6,  0,        4.93e-9,  0,        0,        0,        2.06e-13}},
    {"cuda-fma",    's', "128x16",  {4.51e-6,  3.74e-6,  1.11e-6,  3.80e-9,  7.91e-12, 1.40e-11, 4.52e-11, 6.18e-14}},
    {"cuda-fma",    's', "128x64",  {4.25e-6,  6.01e-6,  1.82e-6,  8.60e-9,  4.27e-12, 2.93e-11, 8.89e-11, 1.17e-13}},
    {"cuda-fma",    's', "32x16",   {6.46e-6,  2.69e-6,  7.54e-7,  5.08e-9,  8.44e-12, 1.47e-11, 2.39e-11, 1.70e-13}},
    {"cuda-fma",    's', "64x64",   {4.04e-6,  4.36e-6,  2.12e-6,  3.66e-9,  5.87e-12, 1.52e-11, 3.05e-11, 6.19e-14}},
    {"cuda-fma",    's', "update",  {4.32e-6,  0,        0,        0,        0,        0,        0,        3.05e-13}},
    {"cuda-fma",    's', "vector",  {4.14e-6,  3.29e-6,  7.38e-7,  2.65e-9,  0,        0,        0,        1.83e-13}},
    {"cuda-fma",    'z', "32x32",   {3.09e-6,  3.38e-6,  1.47e-6,  8.03e-9,  1.26e-11, 1.64e-10, 1.05e-10, 7.25e-14}},
    {"cuda-fma",    'z', "update",  {4.13e-6,  0,        0,        0,        0,        0,        0,        1.76e-13}},
    {"cuda-fma",    'z', "vector",  {2.87e-6,  2.83e-6,  0,        8.25e-9,  6.22e-13, 0,        0,        2.46e-13}},
    {"cuda-tensor", 'd', "128x128", {3.87e-6,  6.69e-6,  2.01e-6,  5.75e-8,  6.88e-14, 3.49e-11, 1.89e-10, 5.49e-14}},
    {"cuda-tensor", 'd', "128x64",  {3.94e-6,  5.86e-6,  1.80e-6,  7.19e-9,  2.75e-12, 4.75e-11, 9.74e-11, 8.08e-14}},
    {"cuda-tensor", 'd', "128x32",  {4.59e-6,  4.52e-6,  8.78e-7,  5.84e-9,  2.87e-12, 3.56e-11, 1.24e-10, 9.84e-14}},
    {"cuda-tensor", 'd', "32x64",   {4.92e-6,  3.75e-6,  9.29e-7,  5.84e-9,  2.27e-12, 3.26e-11, 1.01e-10, 4.47e-14}},
    {"cuda-tensor", 'd', "16x16",   {4.43e-6,  2.78e-6,  4.78e-7,  3.70e-9,  7.01e-12, 2.99e-11, 0,        1.28e-13}},
    {"cuda-tensor", 'd', "64x16",   {3.69e-6,  4.13e-6,  1.26e-6,  2.99e-9,  5.22e-12, 3.59e-11, 3.68e-11, 1.13e-13}},
    {"cuda-tensor", 'd', "64x32",   {3.84e-6,  3.85e-6,  1.33e-6,  3.18e-9,  3.58e-12, 2.91e-11, 6.26e-11, 1.07e-13}},
    {"cuda-tensor", 'd', "64x64",   {4.58e-6,  4.97e-6,  1.08e-6,  4.21e-9,  3.55e-12, 1.81e-11, 7.32e-11, 9.37e-14}},
    {"cuda-tensor", 'd', "update",  {4.38e-6,  0,        0,        0,        0,        0,        0,        2.12e-13}},
    {"cuda-tensor", 'd', "vector",  {8.47e-7,  2.50e-6,  0,        6.32e-9,  0,        0,        0,        1.73e-13}},
    {"cuda-tensor", 'z', "16x16",   {3.60e-6,  3.65e-6,  1.50e-6,  6.00e-9,  4.86e-12, 3.63e-11, 0,        7.93e-14}},
    {"cuda-tensor", 'z', "32x64",   {4.51e-6,  4.09e-6,  1.96e-6,  1.12e-8,  3.30e-12, 3.89e-11, 1.61e-10, 4.90e-14}},
    {"cuda-tensor", 'z', "64x32",   {4.84e-6,  4.25e-6,  2.11e-6,  1.40e-8,  8.32e-13, 2.61e-10, 1.27e-10, 7.88e-14}},
    {"cuda-tensor", 'z', "64x8",    {4.48e-6,  4.07e-6,  1.12e-6,  8.26e-9,  3.33e-12, 7.76e-11, 3.33e-11, 9.36e-14}},
    {"cuda-tensor", 'z', "update",  {4.06e-6,  0,        0,        0,        0,        0,        0,        1.76e-13}},
    {"cuda-tensor", 'z', "vector",  {2.14e-6,  1.12e-5,  1.08e-7,  5.42e-9,  0,        0,        0,        2.29e-13}},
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
