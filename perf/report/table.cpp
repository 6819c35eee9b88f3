#include "report/table.hpp"

#include <array>

#include "inspect/advice.hpp"
#include "inspect/costs.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

void print_row(std::ostream& out, const std::array<std::string, 6>& cells) {
  out << formatted("  {:<20}{:>9}{:>14}{:>14}{:>10}  {}\n", cells[0], cells[1], cells[2], cells[3],
                   cells[4], one_line(cells[5]));
}

}  // namespace

void print_machine(std::ostream& out, const MachineFacts& machine) {
  out << "Lockstep " << machine.lockstep << " on Kokkos " << machine.kokkos << '\n';
  for (const auto& [info, vendor] : machine.processors) {
    out << info.kind() << ": " << info.name;
    if (!info.is_gpu) out << ", " << counted(machine.cpu_threads, "thread");
    out << "\n  vendor library: " << (vendor.empty() ? "none found" : one_line(vendor))
        << "\n  portable and flow kernels: ";
    if (info.kokkos_space.empty()) {
      out << "none, as this Kokkos has no GPU space\n";
    } else {
      out << "Kokkos::" << info.kokkos_space
          << (info.is_gpu ? "" : ", " + counted(info.kokkos_threads, "thread")) << '\n';
    }
  }
  if (!machine.why_no_gpu.empty()) {
    out << "gpu: not used (" << machine.why_no_gpu << "); using the CPU\n";
  }
}

void print_profile_status(std::ostream& out, const Device& device) {
  const std::string processor = device.processor().name();
  const std::string path = one_line(inspect::profile_path(processor));
  const std::string obstacle = inspect::load_profile(processor).obstacle;
  out << device.info().kind() << " rates: ";
  if (obstacle.empty()) {
    out << "from " << path << '\n';
  } else {
    out << "built in (" << path << (path.empty() ? "" : ": ") << one_line(obstacle) << ")\n";
  }
}

void print_comparison(std::ostream& out, const Comparison& comparison) {
  const std::vector<const Result*> leaders = comparison.leaders();
  out << '\n'
      << one_line(comparison.workload) << " on " << comparison.device << ", "
      << one_line(comparison.input) << ", size " << comparison.size << ": winner "
      << (leaders.empty() ? "none" : leaders.front()->variant);
  for (std::size_t i = 1; i < leaders.size(); ++i) {
    out << (i == 1 ? " in a tie with " : ", ") << leaders[i]->variant;
  }
  out << '\n';
  print_row(out, {"variant", "time", "rate", "vs " + comparison.baseline, "error", "engine"});
  for (const Result& result : comparison.results) {
    const auto speedup = comparison.speedup(result);
    std::string engine = result.engine;
    if (result.strassen_depth > 0) engine += formatted(", depth {}", result.strassen_depth);
    if (result.moduli > 0) engine += formatted(", {} moduli", result.moduli);
    if (result.predicted_seconds > 0) {
      engine += ", predicted " + with_prefix(result.predicted_seconds, "s");
    }
    if (!result.verdict.ok) engine += "  WRONG";
    print_row(out, {result.variant, with_prefix(result.seconds.median, "s"),
                    with_prefix(comparison.work / result.seconds.median, comparison.unit + "/s"),
                    speedup ? with_decimals(*speedup, 2) : "-", scientific(result.verdict.error),
                    engine});
  }
  if (comparison.live_lanes > 0) {
    out << "  " << inspect::advice_on_loop(comparison.live_lanes) << '\n';
  }
  out.flush();
}

}  // namespace lockstep::perf
