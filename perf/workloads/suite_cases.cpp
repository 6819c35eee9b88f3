#include "workloads/suite_cases.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "support/text.hpp"

namespace lockstep::perf {
namespace {

/// Extents are even in their logarithms, and most are multiples of four. Another size draws other
/// shapes, so that nothing can be tuned to a list.
void add_random_cases(std::vector<SuiteCase>& cases, Index largest) {
  constexpr std::size_t count = 24;
  std::mt19937_64 random(largest);
  const auto size = static_cast<double>(std::min<Index>(largest, 8192));
  const double most_work = size * size * size;
  for (const std::size_t end = cases.size() + count; cases.size() < end;) {
    const bool is_round = random() % 3 > 0;
    const auto extent = [&] {
      const double share = std::ldexp(static_cast<double>(random()), -64);
      const auto any = static_cast<Index>(std::ceil(size * std::exp2(11 * share - 6)));
      return is_round && any > 4 ? any / 4 * 4 : any;
    };
    const Index m = extent();
    const Index n = extent();
    const Index k = extent();
    const double work = static_cast<double>(m * n) * static_cast<double>(k);
    const auto entries = static_cast<double>(std::max({m * n, m * k, k * n}));
    if (work > most_work || work < most_work / 640 || entries > 4 * size * size) continue;
    constexpr const char* ops[] = {"NN", "NN", "NT", "TN", "TT"};
    cases.push_back({"random", {m, n, k}, ops[random() % 5], random() % 3 == 0 ? 1.0 : 0.0});
  }
}

}  // namespace

std::string SuiteCase::name() const {
  return formatted("{} {}x{}x{} {}", family, shape.m, shape.n, shape.k, ops);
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
  add_random_cases(cases, largest);
  return cases;
}

}  // namespace lockstep::perf
