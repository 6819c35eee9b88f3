#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <vector>

#include <lockstep/flow/transform.hpp>

#include "support/spaces.hpp"

namespace lockstep::test {

template <class Real, std::size_t N>
using Columns = std::array<std::vector<Real>, N>;

/// Calls check(outputs) after each strategy has run a kernel on the space under test.
template <std::size_t Outputs, class Kernel, class Real, std::size_t Inputs, class Check>
void for_each_strategy(const Kernel& kernel, const Columns<Real, Inputs>& columns,
                       const Check& check) {
  on_test_space([&](auto space) {
    using View = decltype(to_view(space, columns[0]));
    std::array<View, Inputs> in;
    for (std::size_t i = 0; i < Inputs; ++i) in[i] = to_view(space, columns[i]);

    const auto run = [&](auto strategy) {
      std::array<View, Outputs> out;
      for (View& view : out) view = to_view(space, std::vector<Real>(columns[0].size(), -777));
      transform("test", space, strategy, kernel,
                std::apply([](const auto&... v) { return inputs(v...); }, in),
                std::apply([](const auto&... v) { return outputs(v...); }, out));
      Columns<Real, Outputs> results;
      for (std::size_t o = 0; o < Outputs; ++o) results[o] = to_vector(space, out[o]);
      check(results);
    };
    run(branching);
    run(flattened);
  });
}

}  // namespace lockstep::test
