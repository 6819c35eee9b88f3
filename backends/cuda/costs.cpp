#include "costs.hpp"

#include <stdexcept>
#include <string>
#include <string_view>

namespace lockstep::cuda {
namespace {

struct Row {
  std::string_view engine;
  char type;
  std::string_view path;
  detail::Costs costs;
};

// From `lockstep tune` on an H200. Other cards differ more in scale than in which route wins.
// clang-format off
constexpr Row measured[] = {
    //                               calls   meet.   tiles   steps    products reads    writes   far_bytes
    {"cuda-fma",    'c', "128x64",  {4.5e-6, 3.1e-6, 2.3e-6, 2.3e-7,  1.7e-12, 4.9e-11, 1.4e-10, 6.0e-14}},
    {"cuda-fma",    'c', "16x16",   {3.2e-6, 2.9e-6, 2.4e-6, 5.8e-9,  6.6e-12, 6.2e-11, 0,       1.9e-13}},
    {"cuda-fma",    'c', "64x16",   {3.4e-6, 3.1e-6, 2.3e-6, 5.9e-9,  5.9e-12, 3.3e-11, 3.5e-11, 1.7e-13}},
    {"cuda-fma",    'c', "update",  {3.5e-6, 0,      0,      0,       0,       0,       1.0e-12, 2.2e-13}},
    {"cuda-fma",    'c', "vector",  {3.5e-6, 3.0e-6, 1.0e-6, 2.0e-9,  1.0e-12, 1.0e-11, 0,       2.0e-13}},
    {"cuda-fma",    'd', "64x64",   {3.5e-6, 3.0e-6, 2.5e-6, 5.0e-9,  1.0e-11, 3.0e-11, 3.0e-11, 1.0e-13}},
    {"cuda-fma",    'd', "update",  {3.5e-6, 0,      0,      0,       0,       0,       1.0e-12, 2.2e-13}},
    {"cuda-fma",    'd', "vector",  {3.5e-6, 3.0e-6, 1.0e-6, 2.0e-9,  1.0e-12, 1.0e-11, 0,       2.0e-13}},
    {"cuda-fma",    's', "128x16",  {4.6e-6, 2.9e-6, 2.1e-6, 0,       7.4e-12, 2.5e-11, 1.8e-11, 8.0e-14}},
    {"cuda-fma",    's', "128x64",  {3.7e-6, 3.3e-6, 3.2e-6, 3.8e-9,  4.6e-12, 2.6e-11, 6.3e-11, 0}},
    {"cuda-fma",    's', "32x16",   {4.2e-6, 3.6e-6, 2.2e-6, 6.9e-9,  7.2e-12, 1.6e-11, 1.4e-11, 1.0e-13}},
    {"cuda-fma",    's', "64x64",   {3.8e-6, 3.2e-6, 2.6e-6, 2.3e-9,  5.5e-12, 2.2e-11, 2.1e-11, 4.8e-14}},
    {"cuda-fma",    's', "update",  {3.5e-6, 0,      0,      0,       0,       0,       1.0e-12, 2.2e-13}},
    {"cuda-fma",    's', "vector",  {3.5e-6, 3.0e-6, 1.0e-6, 2.0e-9,  1.0e-12, 1.0e-11, 0,       2.0e-13}},
    {"cuda-fma",    'z', "32x32",   {3.5e-6, 3.0e-6, 2.5e-6, 5.0e-9,  1.0e-11, 8.0e-11, 1.0e-10, 1.0e-13}},
    {"cuda-fma",    'z', "update",  {3.5e-6, 0,      0,      0,       0,       0,       1.0e-12, 2.2e-13}},
    {"cuda-fma",    'z', "vector",  {3.5e-6, 3.0e-6, 1.0e-6, 2.0e-9,  1.0e-12, 1.0e-11, 0,       2.0e-13}},
    {"cuda-tensor", 'd', "128x128", {3.3e-6, 3.4e-6, 3.3e-6, 6.8e-8,  0,       1.8e-11, 6.3e-11, 9.8e-14}},
    {"cuda-tensor", 'd', "128x64",  {3.6e-6, 2.9e-6, 3.3e-6, 8.3e-9,  3.1e-12, 4.6e-11, 4.4e-11, 1.1e-13}},
    {"cuda-tensor", 'd', "16x16",   {4.6e-6, 2.6e-6, 1.0e-6, 4.6e-9,  4.6e-12, 3.8e-11, 0,       1.1e-13}},
    {"cuda-tensor", 'd', "64x16",   {3.6e-6, 2.9e-6, 1.8e-6, 1.0e-9,  6.4e-12, 2.7e-11, 0,       1.2e-13}},
    {"cuda-tensor", 'd', "64x32",   {3.2e-6, 3.0e-6, 2.4e-6, 2.9e-9,  4.2e-12, 2.5e-11, 0,       9.2e-14}},
    {"cuda-tensor", 'd', "64x64",   {3.2e-6, 3.3e-6, 2.8e-6, 5.5e-9,  3.6e-12, 2.2e-11, 2.4e-11, 9.8e-14}},
    {"cuda-tensor", 'd', "update",  {3.5e-6, 0,      0,      0,       0,       0,       1.0e-12, 2.2e-13}},
    {"cuda-tensor", 'd', "vector",  {3.5e-6, 3.0e-6, 1.0e-6, 2.0e-9,  1.0e-12, 1.0e-11, 0,       2.0e-13}},
    {"cuda-tensor", 'z', "16x16",   {4.2e-6, 2.4e-6, 1.8e-6, 5.9e-9,  3.8e-12, 1.0e-10, 0,       9.4e-14}},
    {"cuda-tensor", 'z', "32x64",   {4.1e-6, 3.3e-6, 2.2e-6, 9.0e-9,  3.5e-12, 7.0e-11, 1.9e-10, 8.0e-14}},
    {"cuda-tensor", 'z', "64x32",   {3.9e-6, 3.3e-6, 2.4e-6, 1.3e-8,  3.1e-12, 9.1e-11, 1.7e-10, 8.5e-14}},
    {"cuda-tensor", 'z', "64x8",    {4.2e-6, 2.9e-6, 1.6e-6, 5.5e-9,  4.3e-12, 8.0e-11, 0,       1.2e-13}},
    {"cuda-tensor", 'z', "update",  {3.5e-6, 0,      0,      0,       0,       0,       1.0e-12, 2.2e-13}},
    {"cuda-tensor", 'z', "vector",  {3.5e-6, 3.0e-6, 1.0e-6, 2.0e-9,  1.0e-12, 1.0e-11, 0,       2.0e-13}},
};
// clang-format on

}  // namespace

detail::Costs usual_costs(const char* engine, char type, const char* path) {
  for (const Row& row : measured) {
    if (row.engine == engine && row.type == type && row.path == path) return row.costs;
  }
  throw std::logic_error(std::string("no costs for ") + engine + ' ' + type + ' ' + path);
}

}  // namespace lockstep::cuda
