#include "commands/hpl_report.hpp"

#include <cstdio>
#include <iostream>

#include <lockstep/dense/detail/contract/lu/engine.hpp>
#include <lockstep/dense/detail/contract/registry.hpp>

#include "solvers/linear_system.hpp"

namespace lockstep::perf {
namespace {

void rule(char line) { std::cout << std::string(80, line) << '\n'; }

}  // namespace

HplReport::HplReport(const Device& device, bool is_mixed, double threshold)
    : queue_(device.queue()),
      is_mixed_(is_mixed),
      threshold_(threshold > 0 ? threshold : Residual::threshold) {
  const DeviceInfo info = device.info();
  std::cout << "Linpack by Lockstep, in " << (is_mixed ? "mixed" : "double")
            << " precision, on the " << info.kind() << ": " << info.name << '\n';
  if (info.is_gpu) {
    std::cout
        << "Note: the time begins with the matrix on the card. Where the card allows it, large\n"
           "      updates are exact integer products, which keep the accuracy.\n";
  }
  if (threshold <= 0) {
    std::cout << "Note: the file turns the check off, but it is made all the same, against 16.\n";
  }
}

void HplReport::add(const HplRun& run) {
  const detail::lu::Widths widths =
      is_mixed_ ? detail::best_backend<float>(queue_).lu_engine->widths(queue_)
                : detail::best_backend<double>(queue_).lu_engine->widths(queue_);
  // In HPL's code: wall time, the grid's order, look-ahead of 1, and right-looking panels that are
  // halved to leaves.
  const char* const kind = is_mixed_ ? "MxP" : run.is_column_major ? "WC" : "WR";
  const std::string variant = kind + ("10R2R" + std::to_string(widths.leaf));
  const bool passes = run.residual.scaled < threshold_;
  ++(passes ? passed_ : failed_);

  rule('=');
  std::cout << "T/V                N    NB     P     Q               Time                 Gflops\n";
  rule('-');
  const auto wide = [](Index number) { return static_cast<long long>(number); };
  char line[200];
  std::snprintf(line, sizeof line, "%-10s%10lld %5lld %5lld %5lld %18.2f    %19.4e\n",
                variant.c_str(), wide(run.n), wide(run.block > 0 ? run.block : widths.panel),
                wide(run.grid.rows), wide(run.grid.cols), run.seconds,
                LinearSystem::flops({}, static_cast<double>(run.n)) / run.seconds * 1e-9);
  std::cout << line;
  if (is_mixed_) {
    std::cout << "MIXED PRECISION, not an HPL result: " << account_of(run.refinement) << '\n';
  }
  rule('-');
  std::snprintf(line, sizeof line,
                "||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= %16.8e ...... %s\n",
                run.residual.scaled, passes ? "PASSED" : "FAILED");
  std::cout << line << std::flush;
}

int HplReport::conclude() const {
  rule('=');
  char summary[400];
  std::snprintf(summary, sizeof summary,
                "\nFinished %6d tests with the following results:\n"
                "         %6d tests completed and passed residual checks,\n"
                "         %6d tests completed and failed residual checks,\n"
                "         %6d tests skipped because of illegal input values.\n",
                passed_ + failed_ + skipped_, passed_, failed_, skipped_);
  std::cout << summary;
  return failed_ > 0 ? 1 : 0;
}

}  // namespace lockstep::perf
