#include "workloads/suite_cases.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lockstep::perf {

std::string SuiteCase::name() const {
  return fmt::format("{} {}x{}x{} {}", family, shape.m, shape.n, shape.k, ops);
}

std::vector<SuiteCase> suite_cases(Index largest) {
  std::vector<SuiteCase> cases;
  for (Index n = std::min<Index>(largest, 32); n <= largest; n *= 2) {
    cases.push_back({"square", {n, n, n}, "NN"});
  }
  for (const Index n : {64, 1024}) {
    if (n > largest) continue;
    for (const char* ops : {"NT", "TN", "TT"}) cases.push_back({"square", {n, n, n}, ops});
  }
  for (const Index n : {33, 257, 1025, 4097}) {
    if (n <= largest + 1) cases.push_back({"off-tile", {n, n, n}, "NN"});
  }

  const Index side = std::min<Index>(2 * largest, 8192);
  const Index length = std::max<Index>(side * side / 64, 1);
  cases.insert(cases.end(), {{"rank-k", {side, side, 16}, "NT", 1},
                             {"rank-k", {side, side, 64}, "NN", 1},
                             {"rank-k", {side, side, 256}, "NT", 1},
                             {"tall", {length, 8, 8}, "NN"},
                             {"tall", {length, 32, 32}, "NN"},
                             {"tall", {16, length, 16}, "TN"},
                             {"tall", {side, 16, side}, "NN"},
                             {"dot-like", {4, 4, length}, "TN"},
                             {"dot-like", {16, 16, length}, "TN"},
                             {"dot-like", {64, 64, length}, "NT"},
                             {"matrix-vector", {side, 1, side}, "NN"},
                             {"matrix-vector", {side, 1, side}, "TN"},
                             {"matrix-vector", {1, side, side}, "NN"}});
  return cases;
}

}  // namespace lockstep::perf
