#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <lockstep/dense/gemm_options.hpp>

#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// The algorithms, by the names that the command line and the reports use.
inline const std::map<std::string, Algorithm>& algorithms() {
  static const std::map<std::string, Algorithm> names{{"auto", Algorithm::automatic},
                                                      {"tiled", Algorithm::tiled},
                                                      {"strassen", Algorithm::strassen},
                                                      {"residues", Algorithm::residues},
                                                      {"portable", Algorithm::portable}};
  return names;
}

/// The products, by the names of their workloads.
inline const std::vector<std::pair<std::string, ScalarType>>& product_types() {
  static const std::vector<std::pair<std::string, ScalarType>> names{
      {"sgemm", {.single = true}},
      {"dgemm", {}},
      {"cgemm", {.single = true, .complex = true}},
      {"zgemm", {.complex = true}}};
  return names;
}

/// With entries from -1 to 1.
HostMatrix random_matrix(ScalarType type, Index rows, Index cols, Index seed);

/// The memory that a product's three matrices take, and Strassen's workspace at any depth.
inline double product_bytes(ScalarType type, double m, double n, double k, bool strassen) {
  return static_cast<double>(type.bytes()) * (m * k + k * n + m * n) * (strassen ? 4.0 / 3 : 1);
}

}  // namespace lockstep::perf
