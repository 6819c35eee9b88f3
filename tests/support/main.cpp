#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <algorithm>
#include <iostream>
#include <string_view>

#include "devices/machine.hpp"
#include "support/environment.hpp"

namespace lockstep::test {
namespace {

const perf::Machine* running_machine = nullptr;
unsigned cases_run = 0;

struct CaseCounter : doctest::ConsoleReporter {
  using ConsoleReporter::ConsoleReporter;
  void test_run_end(const doctest::TestRunStats& stats) override {
    cases_run = stats.numTestCasesPassingFilters;
    ConsoleReporter::test_run_end(stats);
  }
};

}  // namespace

const perf::Device& device() {
  return running_machine->gpu() != nullptr ? *running_machine->gpu() : running_machine->cpu();
}

}  // namespace lockstep::test

#if defined(LOCKSTEP_SANITIZED)
// LLVM's OpenMP loses a little memory when a team grows.
extern "C" const char* __lsan_default_suppressions() { return "leak:libomp.so"; }  // NOLINT
#endif

DOCTEST_REGISTER_REPORTER("counting", 0, lockstep::test::CaseCounter);

/// With --gpu, the tests run on the GPU. With --gpu-kernels, they also need Kokkos to reach it.
int main(int argc, char** argv) {
  using namespace lockstep;
  constexpr int skipped = 77;
  const auto given = [&](std::string_view flag) { return std::count(argv, argv + argc, flag) > 0; };
  const bool needs_kernels = given("--gpu-kernels");
  const bool needs_gpu = needs_kernels || given("--gpu");

  const perf::Machine machine(needs_gpu);
  test::running_machine = &machine;
  if (needs_gpu && machine.gpu() == nullptr) {
    std::cout << "Skipped: " << machine.why_no_gpu() << '\n';
    return skipped;
  }
  if (needs_kernels && test::device().info().kokkos_space.empty()) {
    std::cout << "Skipped: this Kokkos has no GPU space\n";
    return skipped;
  }

  doctest::Context context(argc, argv);
  context.addFilter("reporters", "counting");
  const int status = context.run();
  return context.shouldExit() || test::cases_run > 0 ? status : 1;  // a filter that matches nothing
}
