// The Linpack benchmark on one device, reported in HPL's format so that its readers' scripts work.

#include <algorithm>
#include <cstdio>
#include <iostream>

#include <lockstep/dense/detail/lu/engine.hpp>

#include "commands/commands.hpp"
#include "commands/stations.hpp"
#include "files/hpl_dat.hpp"
#include "solvers/linear_system.hpp"
#include "solvers/residual.hpp"
#include "support/host.hpp"
#include "support/timing.hpp"
#include "workloads/gemm.hpp"

namespace lockstep::perf {
namespace {

constexpr Index warm_up_size = 1024;

void rule(char line) { std::cout << std::string(80, line) << '\n'; }

void explain_differences(const HplInput& input) {
  const auto is_one_process = [](const auto& grid) { return grid.first == 1 && grid.second == 1; };
  if (!std::ranges::all_of(input.grids, is_one_process)) {
    std::cout << "Note: this is one process, so the grid is 1 x 1, and not the file's.\n";
  }
  if (!input.blocks.empty()) {
    std::cout
        << "Note: each N runs once. Lockstep chooses NB and the algorithm, and prints here.\n";
  }
  if (input.threshold <= 0) {
    std::cout << "Note: the file turns the check off, but it is made all the same, against 16.\n";
  }
}

struct Run {
  double seconds;
  Residual residual;
  Refinement refinement;
};

Run solve_random(const Device& device, Index n, bool is_mixed) {
  HostMatrix a = random_matrix({}, n, n, 1);
  const HostMatrix b = random_matrix({}, n, 1, 2);
  LinearSystem system(device, a, b);
  Refinement refinement;
  const double seconds = seconds_of([&] { refinement = system.solve(is_mixed); });
  return {seconds, residual_of(a, system.solution(), b), refinement};
}

/// Whether it has passed.
bool report(const Device& device, Index n, bool is_mixed, double threshold) {
  const auto [seconds, residual, refinement] = solve_random(device, n, is_mixed);
  const detail::Queue queue = device.queue();
  const detail::lu::Widths widths = is_mixed
                                        ? detail::lu::tuned_engine<float>(queue).widths(queue)
                                        : detail::lu::tuned_engine<double>(queue).widths(queue);
  // In HPL's code: wall time, look-ahead of 1, and right-looking panels that are halved to leaves.
  const std::string variant = (is_mixed ? "MxP" : "WR") + ("10R2R" + std::to_string(widths.leaf));
  const bool passes = residual.scaled < threshold;

  rule('=');
  std::cout << "T/V                N    NB     P     Q               Time                 Gflops\n";
  rule('-');
  char line[200];
  std::snprintf(line, sizeof line, "%-10s%10lld %5lld %5d %5d %18.2f    %19.4e\n", variant.c_str(),
                static_cast<long long>(n), static_cast<long long>(widths.panel), 1, 1, seconds,
                LinearSystem::flops({}, static_cast<double>(n)) / seconds * 1e-9);
  std::cout << line;
  if (is_mixed)
    std::cout << "MIXED PRECISION, not an HPL result: " << account_of(refinement) << '\n';
  rule('-');
  std::snprintf(line, sizeof line,
                "||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= %16.8e ...... %s\n",
                residual.scaled, passes ? "PASSED" : "FAILED");
  std::cout << line << std::flush;
  return passes;
}

}  // namespace

int run_hpl(const HplRequest& request) {
  HplInput input = request.file ? read_hpl_dat(*request.file) : HplInput{{request.size}};
  const Machine machine(request.device != "cpu");
  if (!request.file && request.size == 0) input.sizes = {machine.gpu() != nullptr ? 16384 : 4096};

  const Index largest = std::ranges::max(input.sizes);
  const std::string what = "Linpack of size " + std::to_string(largest);
  const auto n = static_cast<double>(largest);
  const Device& device = solving_device(machine, request.device, what, 8 * n * n,
                                        LinearSystem::bytes({}, n, 1, request.mixed));
  const DeviceInfo info = device.info();
  std::cout << "Linpack by Lockstep, in " << (request.mixed ? "mixed" : "double")
            << " precision, on the " << info.kind() << ": " << info.name << '\n';
  if (info.is_gpu) {
    std::cout
        << "Note: the time begins with the matrix on the card. Where the card allows it, large\n"
           "      updates are exact integer products, which keep the accuracy.\n";
  }
  explain_differences(input);
  solve_random(device, std::min(largest, warm_up_size),
               request.mixed);  // loads kernels, starts threads

  const auto skipped = std::ranges::count(input.sizes, 0);
  const auto passed = std::ranges::count_if(input.sizes, [&](Index size) {
    return size > 0 && report(device, size, request.mixed,
                              input.threshold > 0 ? input.threshold : Residual::threshold);
  });
  const auto failed = std::ssize(input.sizes) - skipped - passed;
  rule('=');
  char summary[400];
  std::snprintf(summary, sizeof summary,
                "\nFinished %6zu tests with the following results:\n"
                "         %6td tests completed and passed residual checks,\n"
                "         %6td tests completed and failed residual checks,\n"
                "         %6td tests skipped because of illegal input values.\n",
                input.sizes.size(), passed, failed, skipped);
  std::cout << summary;
  return failed > 0 ? 1 : 0;
}

}  // namespace lockstep::perf
