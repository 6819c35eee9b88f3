#include "costs.hpp"

#include <stdexcept>
#include <string>
#include <string_view>

namespace lockstep::detail::cuda {
namespace {

struct Row {
  std::string_view engine;
  char type;
  std::string_view path;
  Costs costs;
};

// From `lockstep tune` on an H200. Other cards differ more in scale than in which route wins.
// clang-format off
constexpr Row measured[] = {
    //                               calls     meetings  tiles     steps     products  reads     writes    far_bytes
    {"cuda-fma",    'c', "128x64",  {2.14e-6,  3.95e-6,  3.89e-6,  2.55e-7,  1.69e-12, 2.25e-11, 2.67e-10, 0}},
    {"cuda-fma",    'c', "16x16",   {2.38e-6,  3.42e-6,  2.52e-6,  5.42e-9,  7.92e-12, 3.88e-11, 6.45e-11, 1.35e-13}},
    {"cuda-fma",    'c', "64x16",   {2.21e-6,  3.35e-6,  2.52e-6,  7.64e-9,  6.28e-12, 1.91e-11, 1.86e-10, 1.19e-13}},
    {"cuda-fma",    'c', "update",  {4.40e-6,  0,        0,        0,        0,        0,        4.09e-12, 5.39e-14}},
    {"cuda-fma",    'c', "vector",  {3.32e-6,  3.38e-6,  0,        6.18e-9,  7.69e-14, 0,        0,        2.28e-13}},
    {"cuda-fma",    'd', "64x64",   {2.36e-6,  3.63e-6,  2.28e-6,  6.98e-9,  1.23e-11, 3.08e-12, 8.91e-11, 7.04e-14}},
    {"cuda-fma",    'd', "update",  {4.42e-6,  0,        0,        0,        0,        0,        3.55e-12, 6.57e-14}},
    {"cuda-fma",    'd', "vector",  {3.71e-6,  2.97e-6,  0,        4.93e-9,  0,        0,        0,        2.06e-13}},
    {"cuda-fma",    's', "128x16",  {2.62e-6,  3.24e-6,  2.06e-6,  5.08e-9,  7.38e-12, 1.35e-11, 1.17e-10, 1.08e-13}},
    {"cuda-fma",    's', "128x64",  {3.87e-6,  3.48e-6,  1.24e-6,  9.71e-9,  4.86e-12, 1.12e-11, 1.67e-10, 0}},
    {"cuda-fma",    's', "32x16",   {3.01e-6,  3.30e-6,  1.96e-6,  6.54e-9,  8.30e-12, 1.31e-11, 1.01e-10, 1.14e-13}},
    {"cuda-fma",    's', "64x64",   {3.10e-6,  3.61e-6,  1.37e-6,  5.55e-9,  6.26e-12, 2.62e-12, 1.40e-10, 0}},
    {"cuda-fma",    's', "update",  {4.32e-6,  0,        0,        0,        0,        0,        3.46e-12, 1.68e-14}},
    {"cuda-fma",    's', "vector",  {3.96e-6,  3.06e-6,  0,        3.69e-9,  6.43e-12, 0,        0,        2.00e-13}},
    {"cuda-fma",    'z', "32x32",   {3.09e-6,  3.38e-6,  1.47e-6,  8.03e-9,  1.26e-11, 1.64e-10, 1.05e-10, 7.25e-14}},
    {"cuda-fma",    'z', "update",  {4.13e-6,  0,        0,        0,        0,        0,        4.07e-12, 9.15e-14}},
    {"cuda-fma",    'z', "vector",  {2.87e-6,  2.83e-6,  0,        8.25e-9,  6.22e-13, 0,        0,        2.46e-13}},
    {"cuda-tensor", 'd', "128x128", {2.08e-6,  4.31e-6,  3.40e-6,  6.95e-8,  6.84e-14, 8.07e-12, 1.52e-10, 8.12e-14}},
    {"cuda-tensor", 'd', "128x64",  {2.64e-6,  3.77e-6,  3.08e-6,  7.67e-9,  3.72e-12, 1.75e-11, 1.22e-10, 1.04e-13}},
    {"cuda-tensor", 'd', "16x16",   {4.12e-6,  2.93e-6,  1.01e-6,  2.32e-9,  9.72e-12, 2.99e-11, 0,        3.46e-14}},
    {"cuda-tensor", 'd', "64x16",   {2.57e-6,  3.25e-6,  2.18e-6,  0,        7.40e-12, 2.77e-11, 9.37e-12, 9.77e-14}},
    {"cuda-tensor", 'd', "64x32",   {2.24e-6,  3.38e-6,  2.60e-6,  3.13e-10, 4.89e-12, 2.29e-11, 3.67e-11, 9.40e-14}},
    {"cuda-tensor", 'd', "64x64",   {2.23e-6,  3.89e-6,  2.75e-6,  4.57e-9,  4.04e-12, 1.57e-11, 7.07e-11, 1.03e-13}},
    {"cuda-tensor", 'd', "update",  {4.38e-6,  0,        0,        0,        0,        0,        3.59e-12, 6.31e-14}},
    {"cuda-tensor", 'd', "vector",  {3.83e-6,  2.89e-6,  0,        4.39e-9,  0,        0,        0,        1.99e-13}},
    {"cuda-tensor", 'z', "16x16",   {2.94e-6,  3.07e-6,  1.85e-6,  6.54e-9,  4.36e-12, 6.36e-11, 4.11e-11, 8.66e-14}},
    {"cuda-tensor", 'z', "32x64",   {2.65e-6,  3.73e-6,  2.16e-6,  1.63e-8,  3.28e-12, 3.97e-11, 3.57e-10, 5.75e-14}},
    {"cuda-tensor", 'z', "64x32",   {2.62e-6,  3.70e-6,  2.23e-6,  1.88e-8,  3.27e-12, 4.08e-11, 3.29e-10, 6.58e-14}},
    {"cuda-tensor", 'z', "64x8",    {3.09e-6,  3.10e-6,  1.70e-6,  4.69e-9,  4.65e-12, 7.71e-11, 1.56e-11, 1.08e-13}},
    {"cuda-tensor", 'z', "update",  {4.06e-6,  0,        0,        0,        0,        0,        4.16e-12, 8.97e-14}},
    {"cuda-tensor", 'z', "vector",  {2.86e-6,  2.71e-6,  0,        8.32e-9,  0,        0,        0,        2.38e-13}},
};
// clang-format on

}  // namespace

Costs usual_costs(const char* engine, char type, const char* path) {
  for (const Row& row : measured) {
    if (row.engine == engine && row.type == type && row.path == path) return row.costs;
  }
  throw std::logic_error(std::string("no costs for ") + engine + ' ' + type + ' ' + path);
}

}  // namespace lockstep::detail::cuda
