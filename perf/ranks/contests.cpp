// The distributed product and LU, against ScaLAPACK at its best block size.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "peers/scalapack.hpp"
#include "ranks/launch.hpp"
#include "ranks/rates.hpp"
#include "ranks/spread_matrix.hpp"
#include "solvers/linear_system.hpp"
#include "support/text.hpp"
#include "workloads/gemm.hpp"
#include "workloads/race.hpp"

namespace lockstep::perf {
namespace {

void meet() { MPI_Barrier(MPI_COMM_WORLD); }

/// What both contests need. Each turn has matrices of its own, as the blocks differ.
class Arena {
 public:
  Arena(const Trial& trial, Index own_block)
      : trial_(trial), grid_(grid_for(trial.input)), own_block_(own_block) {
    const bool is_wanted = std::ranges::count(trial.variants, "vendor") > 0;
    if (holds_on_all(is_wanted) && !trial.device.info().is_gpu) {
      vendor_ = Scalapack::load(trial.peer, grid_);
    }
    if (!vendor_) std::erase(trial_.variants, "vendor");
    if (trial_.variants.empty()) throw std::runtime_error("ScaLAPACK cannot be loaded here");
  }

  [[nodiscard]] const mpi::Grid& grid() const { return grid_; }
  [[nodiscard]] Scalapack& vendor() const { return *vendor_; }
  [[nodiscard]] SpreadMatrix& matrix(int number) { return matrices_[number]; }

  /// `cols` has an entry for each matrix.
  Contest race(const char* name, double flops, const std::vector<Index>& cols, Rules rules) {
    const auto deal = [&](Index block) {
      matrices_.clear();
      matrices_.reserve(cols.size());
      for (const Index each : cols) {
        matrices_.emplace_back(trial_.device, grid_, mpi::Layout{trial_.size, each, block, block},
                               static_cast<int>(matrices_.size()) + 1);
      }
    };
    // The least of two times for each block, so that a disturbed run does not mislead.
    std::map<double, Index> by_time;
    for (int round = 0; vendor_ && round < 2; ++round) {
      for (const Index block : {32, 64, 128, 256, 512}) {
        deal(block);
        rules.before_run();
        by_time[greatest(seconds_of([&] { rules.run("vendor"); }))] = block;
      }
    }
    const auto block_of = [&](const std::string& variant) {
      return variant == "vendor" ? by_time.begin()->second : own_block_;
    };
    rules.before_turn = [&, callers = rules.before_turn](const std::string& variant) {
      deal(block_of(variant));
      if (callers) callers(variant);
    };
    rules.agree = slowest_of_all;
    std::vector<Result> results = perf::race(trial_, rules);
    for (Result& result : results) {
      result.engine += fmt::format(", blocks of {}", block_of(result.variant));
    }
    return {name,
            trial_.input + " " + dimensions(grid_.rows(), grid_.cols()),
            trial_.device.info().kind(),
            trial_.size,
            flops,
            "flop",
            vendor_ ? "vendor" : "tiled",
            results};
  }

 private:
  static mpi::Grid grid_for(const std::string& input) {
    const mpi::Grid wide(MPI_COMM_WORLD);
    return input == "wide" ? wide : mpi::Grid(MPI_COMM_WORLD, wide.cols(), wide.rows());
  }

  Trial trial_;
  mpi::Grid grid_;
  Index own_block_;
  std::unique_ptr<Scalapack> vendor_;
  std::vector<SpreadMatrix> matrices_;
};

}  // namespace

Contest run_distributed_product(const Trial& trial) {
  const Index n = trial.size;
  const Index block = mpi::Layout().row_block;
  Arena arena(trial, block);
  Rates rates(trial.device, arena.grid(), n, block);
  const auto begin_turn = [&](const std::string& variant) {
    if (variant == trial.variants.front()) rates.measure();
    arena.matrix(2).spoil();
  };
  const auto run = [&](const std::string& variant) -> Means {
    if (variant == "vendor") {
      arena.vendor().multiply(arena.matrix(0).on_device(), arena.matrix(1).on_device(),
                              arena.matrix(2).on_device());
      return {arena.vendor().name()};
    }
    const GemmInfo info =
        inspect::gemm(trial.device.processor(), arena.grid(), arena.matrix(0).on_device(),
                      arena.matrix(1).on_device(), arena.matrix(2).on_device(),
                      {.algorithm = algorithms().at(variant)});
    return {info.engine, info.strassen_depth};
  };
  const auto check = [&](const Means& /*means*/) {
    return check_product(arena.matrix(0), arena.matrix(1), arena.matrix(2));
  };
  Contest contest =
      arena.race("pdgemm", DeviceProduct{{}, n, n, n}.flops(), {n, n, n},
                 {.before_turn = begin_turn, .before_run = meet, .run = run, .check = check});
  for (Result& result : contest.results) {
    if (result.variant != "tiled" && result.variant != "strassen") continue;
    result.predicted_seconds = rates.predict(result.strassen_depth);
  }
  return contest;
}

Contest run_distributed_factorisation(const Trial& trial) {
  const Index n = trial.size;
  Arena arena(trial, usual_lu_block(trial.device.info().is_gpu));
  const inspect::Processor& processor = trial.device.processor();
  std::vector<int> pivots(n);
  bool is_vendors = false;
  const auto reset = [&] {
    arena.matrix(0).reset();
    meet();
  };
  const auto run = [&](const std::string& variant) -> Means {
    is_vendors = variant == "vendor";
    if (is_vendors) {
      arena.vendor().factor(arena.matrix(0).on_device());
      return {arena.vendor().name()};
    }
    inspect::getrf(processor, arena.grid(), arena.matrix(0).on_device(), pivots,
                   {.algorithm = algorithms().at(variant)});
    return {inspect::engine_name(processor, {})};
  };
  const auto check = [&](const Means& /*means*/) -> Verdict {
    SpreadMatrix& a = arena.matrix(0);
    SpreadMatrix& b = arena.matrix(1);
    is_vendors ? arena.vendor().solve_factored(a.on_device(), b.on_device())
               : inspect::getrs(processor, arena.grid(), a.on_device(), pivots, b.on_device());
    const Residual residual = residual_of(a, b);
    return {residual.relative, residual.scaled < Residual::threshold};
  };
  return arena.race("pdgetrf", LinearSystem::flops({}, static_cast<double>(n)), {n, 1},
                    {.before_run = reset, .run = run, .check = check});
}

}  // namespace lockstep::perf
