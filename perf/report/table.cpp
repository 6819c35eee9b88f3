#include "report/table.hpp"

#include <array>

#include <fmt/core.h>

#include "inspect/advice.hpp"
#include "inspect/costs.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

void print_row(std::ostream& out, const std::array<std::string, 6>& cells) {
  out << fmt::format("  {:<20}{:>9}{:>14}{:>14}{:>10}  {}\n", cells[0], cells[1], cells[2],
                     cells[3], cells[4], one_line(cells[5]));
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

void print_contest(std::ostream& out, const Contest& contest) {
  const std::vector<const Result*> leaders = contest.leaders();
  out << '\n'
      << one_line(contest.workload) << " on " << contest.device << ", " << one_line(contest.input)
      << ", size " << contest.size << ": winner "
      << (leaders.empty() ? "none" : leaders.front()->variant);
  for (std::size_t i = 1; i < leaders.size(); ++i) {
    out << (i == 1 ? " in a tie with " : ", ") << leaders[i]->variant;
  }
  out << '\n';
  print_row(out, {"variant", "time", "rate", "vs " + contest.baseline, "error", "engine"});
  for (const Result& result : contest.results) {
    const auto speedup = contest.speedup(result);
    std::string engine = result.engine;
    if (result.strassen_depth > 0) engine += fmt::format(", depth {}", result.strassen_depth);
    if (result.moduli > 0) engine += fmt::format(", {} moduli", result.moduli);
    if (result.predicted_seconds > 0) {
      engine += ", predicted " + with_prefix(result.predicted_seconds, "s");
    }
    if (!result.verdict.ok) engine += "  WRONG";
    print_row(out, {result.variant, with_prefix(result.seconds.median, "s"),
                    with_prefix(contest.work / result.seconds.median, contest.unit + "/s"),
                    speedup ? with_decimals(*speedup, 2) : "-", scientific(result.verdict.error),
                    engine});
  }
  if (contest.live_lanes > 0) out << "  " << inspect::advice_on_loop(contest.live_lanes) << '\n';
  out.flush();
}

}  // namespace lockstep::perf
