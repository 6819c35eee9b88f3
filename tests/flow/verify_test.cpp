#include <lockstep/flow/verify.hpp>

#include "support/errors.hpp"
#include "support/flow.hpp"

namespace lockstep::test {
namespace {

/// With `slips`, an arm assigns to a variable outside itself.
template <class View>
struct Clips {
  View counter;
  bool slips;

  template <class Flow, class Real>
  KOKKOS_FUNCTION Kokkos::Array<Real, 2> operator()(Flow flow, Real x) const {
    double excess = 0;
    const auto clip = [&](auto f) {
      if (slips) excess = 7;
      f.atomic_add(counter, 1, 0);
      return Real(5);
    };
    const Real clipped = flow.branch(x >= 5, clip, [&](auto) { return x * 0.1 + 0.7; });
    return {{clipped, Real(excess)}};
  }
};

TEST_SUITE("verify") {
  TEST_CASE(
      "it names the first element that a plain variable in an arm changes, and writes nothing") {
    on_test_space([](auto space) {
      using Matrix = Kokkos::View<double**, Kokkos::LayoutLeft,
                                  typename decltype(space)::memory_space, Kokkos::MemoryUnmanaged>;
      std::vector<double> values(24, 6);
      values[1 + 3 * 2] = 4;  // (1, 2), the first by rows
      values[2] = 3;          // (2, 0), the first in memory
      const auto memory = to_view(space, values);
      const Matrix x(memory.data(), 3, 4);
      const Matrix y(memory.data() + 12, 3, 4);
      Clips<decltype(to_view(space, values))> kernel{to_view(space, std::vector{0.0}), false};
      CHECK_FALSE(verify(space, kernel, inputs(x), outputs(x, y)).has_value());

      kernel.slips = true;
      const Difference found =
          verify(space, kernel, inputs(x), outputs(x, y)).value_or(Difference{});
      CHECK(found.element == std::vector<std::int64_t>{1, 2});
      CHECK(found.output == 2);
      CHECK(found.strategy == "flattened");
      CHECK(found.message ==
            Has{"element (1, 2), output 2: flattened gives 7 but branching gives 0"});
      CHECK(to_vector(space, memory) == values);
      CHECK(to_vector(space, kernel.counter)[0] == 0);
    });
  }
}

}  // namespace
}  // namespace lockstep::test
