#include "small/on_views.hpp"

namespace lockstep::test {
namespace {

TEST_SUITE("small_views") {
  TEST_CASE("a thread solves every kind of real system") {
    WARN_MESSAGE(lapack::is_installed(), "there is no liblapack.so.3 to compare with");
    on_test_space([](auto space) {
      check_on_views<double, false>(space, {});
      if constexpr (perf::runs_on_host<decltype(space)>) {  // a GPU takes a minute to compile each
        check_on_views<float, false>(space, {.single = true});
      }
    });
  }
}

}  // namespace
}  // namespace lockstep::test
