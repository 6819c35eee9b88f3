// For CTest, which sets OMP_PROC_BIND and whose own cores are all that this process has.

#include <doctest/doctest.h>
#include <unistd.h>

#include <thread>

#include "support/host.hpp"

namespace lockstep::perf {
namespace {

bool new_thread_has(const cpu_set_t& expected) {
  cpu_set_t cores{};
  std::jthread([&] { cores = cores_of_thread(); }).join();
  return CPU_EQUAL(&cores, &expected);
}

TEST_SUITE("cores") {
  TEST_CASE("a vendor's threads do not inherit the one core of a bound thread") {
    cpu_set_t all{};
    REQUIRE(sched_getaffinity(getppid(), sizeof all, &all) == 0);
    const cpu_set_t own = cores_of_thread();
    {
      const OnAllCores scope;
      CHECK(new_thread_has(all));
    }
    CHECK(new_thread_has(own));
  }
}

}  // namespace
}  // namespace lockstep::perf
