// The distributed product and LU, against ScaLAPACK at its best block size.

#include <algorithm>
#include <map>

#include "peers/scalapack.hpp"
#include "ranks/launch.hpp"
#include "ranks/random_grid_matrix.hpp"
#include "ranks/rates.hpp"
#include "solvers/linear_system.hpp"
#include "support/text.hpp"
#include "workloads/gemm.hpp"
#include "workloads/time_variants.hpp"

namespace lockstep::perf {
namespace {

void meet() { MPI_Barrier(MPI_COMM_WORLD); }

/// What both comparisons need. Each turn has matrices of its own, as the blocks differ.
class DistributedSetup {
 public:
  DistributedSetup(const Setup& setup, Index own_block)
      : setup_(setup), grid_(grid_for(setup.input)), own_block_(own_block) {
    const bool is_wanted = std::ranges::count(setup.variants, "vendor") > 0;
    if (holds_on_all(is_wanted) && !setup.device.info().is_gpu) {
      vendor_ = Scalapack::load(setup.peer, grid_);
    }
    if (!vendor_) std::erase(setup_.variants, "vendor");
    if (setup_.variants.empty()) throw std::runtime_error("ScaLAPACK cannot be loaded here");
  }

  [[nodiscard]] const mpi::Grid& grid() const { return grid_; }
  [[nodiscard]] Scalapack& vendor() const { return *vendor_; }
  [[nodiscard]] RandomGridMatrix& matrix(int number) { return matrices_[number]; }

  /// `cols` has an entry for each matrix.
  Comparison time_variants(const char* name, double flops, const std::vector<Index>& cols,
                           TimingHooks hooks) {
    const auto deal = [&](Index block) {
      matrices_.clear();
      matrices_.reserve(cols.size());
      for (const Index each : cols) {
        matrices_.emplace_back(setup_.device, grid_, mpi::Layout{setup_.size, each, block, block},
                               static_cast<int>(matrices_.size()) + 1);
      }
    };
    // The least of two times for each block, so that a disturbed run does not mislead.
    std::map<double, Index> by_time;
    for (int round = 0; vendor_ && round < 2; ++round) {
      for (const Index block : {32, 64, 128, 256, 512}) {
        deal(block);
        hooks.before_run();
        by_time[greatest(seconds_of([&] { hooks.run("vendor"); }))] = block;
      }
    }
    const auto block_of = [&](const std::string& variant) {
      return variant == "vendor" ? by_time.begin()->second : own_block_;
    };
    hooks.before_turn = [&, callers = hooks.before_turn](const std::string& variant) {
      deal(block_of(variant));
      if (callers) callers(variant);
    };
    hooks.agree = slowest_of_all;
    std::vector<Result> results = perf::time_variants(setup_, hooks);
    for (Result& result : results) {
      result.engine += formatted(", blocks of {}", block_of(result.variant));
    }
    return {name,
            setup_.input + " " + dimensions(grid_.rows(), grid_.cols()),
            setup_.device.info().kind(),
            setup_.size,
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

  Setup setup_;
  mpi::Grid grid_;
  Index own_block_;
  std::unique_ptr<Scalapack> vendor_;
  std::vector<RandomGridMatrix> matrices_;
};

}  // namespace

Comparison run_distributed_product(const Setup& setup) {
  const Index n = setup.size;
  const Index block = mpi::Layout().row_block;
  DistributedSetup ranks(setup, block);
  Rates rates(setup.device, ranks.grid(), n, block);
  const auto begin_turn = [&](const std::string& variant) {
    if (variant == setup.variants.front()) rates.measure();
    ranks.matrix(2).spoil();
  };
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    if (variant == "vendor") {
      ranks.vendor().multiply(ranks.matrix(0).on_device(), ranks.matrix(1).on_device(),
                              ranks.matrix(2).on_device());
      return {ranks.vendor().name()};
    }
    const GemmInfo info =
        inspect::gemm(setup.device.processor(), ranks.grid(), ranks.matrix(0).on_device(),
                      ranks.matrix(1).on_device(), ranks.matrix(2).on_device(),
                      {.algorithm = algorithms().at(variant)});
    return {info.engine, info.strassen_depth};
  };
  const auto check = [&](const ExecutionInfo& /*execution*/) {
    return check_product(ranks.matrix(0), ranks.matrix(1), ranks.matrix(2));
  };
  Comparison comparison = ranks.time_variants(
      "pdgemm", DeviceProduct{{}, n, n, n}.flops(), {n, n, n},
      {.before_turn = begin_turn, .before_run = meet, .run = run, .check = check});
  for (Result& result : comparison.results) {
    if (result.variant != "tiled" && result.variant != "strassen") continue;
    result.predicted_seconds = rates.predict(result.strassen_depth);
  }
  return comparison;
}

Comparison run_distributed_factorisation(const Setup& setup) {
  const Index n = setup.size;
  DistributedSetup ranks(setup, usual_lu_block(setup.device.info().is_gpu));
  const inspect::Processor& processor = setup.device.processor();
  std::vector<int> pivots(n);
  bool is_vendors = false;
  const auto reset = [&] {
    ranks.matrix(0).reset();
    meet();
  };
  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    is_vendors = variant == "vendor";
    if (is_vendors) {
      ranks.vendor().factor(ranks.matrix(0).on_device());
      return {ranks.vendor().name()};
    }
    inspect::getrf(processor, ranks.grid(), ranks.matrix(0).on_device(), pivots,
                   {.algorithm = algorithms().at(variant)});
    return {inspect::engine_name(processor, {})};
  };
  const auto check = [&](const ExecutionInfo& /*execution*/) -> Verdict {
    RandomGridMatrix& a = ranks.matrix(0);
    RandomGridMatrix& b = ranks.matrix(1);
    is_vendors ? ranks.vendor().solve_factored(a.on_device(), b.on_device())
               : inspect::getrs(processor, ranks.grid(), a.on_device(), pivots, b.on_device());
    const Residual residual = residual_of(a, b);
    return {residual.relative, residual.scaled < Residual::threshold};
  };
  return ranks.time_variants("pdgetrf", LinearSystem::flops({}, static_cast<double>(n)), {n, 1},
                             {.before_run = reset, .run = run, .check = check});
}

}  // namespace lockstep::perf
