#include "small/on_views.hpp"
#include "support/stops.hpp"

namespace lockstep::test {
namespace {

TEST_SUITE("small_views") {
  TEST_CASE("a thread solves every kind of complex system") {
    on_test_space([](auto space) {
      check_on_views<Kokkos::complex<float>, false>(space, {.single = true, .complex = true});
    });
  }

  TEST_CASE("extents that disagree stop the program, and say why") {
    if (on_gpu()) return;
    using Host = Kokkos::View<double**, Kokkos::HostSpace>;
    const Host a("a", 3, 3);
    const Host b("b", 2, 1);
    CHECK(last_words([&] { gesv_in_thread(a, b); }).find("as many rows as A") != std::string::npos);
    CHECK(last_words([&] { potrf_in_thread(b); }).find("needs a square A") != std::string::npos);
  }
}

}  // namespace
}  // namespace lockstep::test
