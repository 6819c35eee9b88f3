#include "commands/hpl_report.hpp"

#include <iostream>

#include "solvers/linear_system.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

void rule(char line) { std::cout << std::string(80, line) << '\n'; }

}  // namespace

HplReport::HplReport(const Device& device, bool is_mixed, double threshold)
    : widths_(inspect::lu_widths(device.processor(), {.single = is_mixed})),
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
  // In HPL's code: wall time, the grid's order, look-ahead of 1, and right-looking panels that are
  // halved to leaves.
  const char* const kind = is_mixed_ ? "MxP" : run.is_column_major ? "WC" : "WR";
  const std::string variant = formatted("{}10R2R{}", kind, widths_.leaf);
  const bool passes = run.residual.scaled < threshold_;
  ++(passes ? passed_ : failed_);

  rule('=');
  std::cout << "T/V                N    NB     P     Q               Time                 Gflops\n";
  rule('-');
  std::cout << formatted("{:10}{:10} {:5} {:5} {:5} {:18.2f}    {:19.4e}\n", variant, run.n,
                         run.block > 0 ? run.block : widths_.panel, run.grid.rows, run.grid.cols,
                         run.seconds,
                         LinearSystem::flops({}, static_cast<double>(run.n)) / run.seconds * 1e-9);
  if (is_mixed_) {
    std::cout << "MIXED PRECISION, not an HPL result: " << account_of(run.refinement) << '\n';
  }
  rule('-');
  std::cout << formatted("||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= {:16.8e} ...... {}\n",
                         run.residual.scaled, passes ? "PASSED" : "FAILED")
            << std::flush;
}

int HplReport::conclude() const {
  rule('=');
  std::cout << formatted(
      "\nFinished {:6} tests with the following results:\n"
      "         {:6} tests completed and passed residual checks,\n"
      "         {:6} tests completed and failed residual checks,\n"
      "         {:6} tests skipped because of illegal input values.\n",
      passed_ + failed_ + skipped_, passed_, failed_, skipped_);
  return failed_ > 0 ? 1 : 0;
}

}  // namespace lockstep::perf
