#include "small/on_views.hpp"

namespace lockstep::test {
namespace {

TEST_SUITE("small_views") {
  TEST_CASE("a team solves every kind of system") {
    on_test_space([](auto space) {
      check_on_views<float, true>(space, {.single = true});
      check_on_views<Kokkos::complex<double>, true>(space, {.complex = true});
    });
  }
}

}  // namespace
}  // namespace lockstep::test
