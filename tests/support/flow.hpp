#pragma once

#include <doctest/doctest.h>

#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include <lockstep/flow/transform.hpp>

#include "support/spaces.hpp"

namespace lockstep::test {

template <class Real, std::size_t N>
using Columns = std::array<std::vector<Real>, N>;

// Sets of strategies. Each one costs compile time, so a test takes those that differ for it.
inline constexpr std::tuple in_order{branching, flattened};
inline constexpr std::tuple main_strategies{branching, flattened, skipping, regrouped};
inline constexpr std::tuple all_strategies{branching, flattened, flattened_scalar,  skipping, wide,
                                           regrouped, autotuned, regrouped_globally};

/// Calls body(space, strategy) for each strategy, on the space under test.
template <class Strategies, class Body>
void with_each(const Strategies& strategies, const Body& body) {
  on_test_space([&](auto space) {
    const auto run = [&]<detail::Method How, bool Exact>(detail::Strategy<How, Exact> strategy) {
      INFO("strategy ", std::string(detail::name_of(How)));
      body(space, strategy);
    };
    std::apply([&](auto... strategy) { (run(strategy), ...); }, strategies);
  });
}

template <std::size_t Outputs, class Space, class Strategy, class Kernel, class T,
          std::size_t Inputs>
Columns<T, Outputs> transformed(const Space& space, Strategy strategy, const Kernel& kernel,
                                const Columns<T, Inputs>& columns) {
  using View = decltype(to_view(space, columns[0]));
  std::array<View, Inputs> in;
  for (std::size_t i = 0; i < Inputs; ++i) in[i] = to_view(space, columns[i]);
  std::array<View, Outputs> out;
  for (View& view : out) view = to_view(space, std::vector<T>(columns[0].size(), -777));
  transform("test", space, strategy, kernel,
            std::apply([](const auto&... v) { return inputs(v...); }, in),
            std::apply([](const auto&... v) { return outputs(v...); }, out));
  Columns<T, Outputs> results;
  for (std::size_t o = 0; o < Outputs; ++o) results[o] = to_vector(space, out[o]);
  return results;
}

/// Calls check(outputs) after each strategy has run a kernel on the space under test.
template <std::size_t Outputs, class Kernel, class T, std::size_t Inputs, class Check,
          class Strategies = decltype(in_order)>
void for_each_strategy(const Kernel& kernel, const Columns<T, Inputs>& columns, const Check& check,
                       const Strategies& strategies = in_order) {
  with_each(strategies, [&](auto space, auto strategy) {
    check(transformed<Outputs>(space, strategy, kernel, columns));
  });
}

/// Seeded whole numbers from `low` to `high`.
template <class T>
std::vector<T> whole_numbers(std::size_t count, int low, int high, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(std::uniform_int_distribution<>(low, high)(random));
  }
  return values;
}

}  // namespace lockstep::test
