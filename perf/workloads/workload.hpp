#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "devices/device.hpp"
#include "peers/peer.hpp"
#include "report/progress.hpp"
#include "report/result.hpp"

namespace lockstep::perf {

/// Everything that one comparison is run with.
struct Setup {
  const Device& device;
  const std::optional<Peer>& peer;
  std::string input;
  Index size;
  std::vector<std::string> variants;
  const Progress& progress;
  std::vector<int> gpus = {};  ///< for host matrices; none is the current one
};

/// The sizes of a sweep: first, first * factor, and so on. With no factor, there is no sweep.
struct SizeSweep {
  Index first = 0;
  Index factor = 0;
};

inline constexpr SizeSweep of_elements{100, 10};
inline constexpr SizeSweep of_orders{32, 2};

struct Workload {
  std::string name;
  std::vector<std::string> inputs;
  std::vector<std::string> variants;
  std::vector<std::string> kokkos_variants;  ///< those that need Kokkos to reach the device
  Index cpu_size;                            ///< the default; 0 if it is for a GPU only
  Index gpu_size;
  std::function<double(double size)> bytes;  ///< of memory, on the host and again on a GPU
  std::function<Comparison(const Setup&)> run;
  bool by_default = true;
  bool spans_ranks = false;  ///< then `bytes` are those of all together

  /// For a suite, whose inputs follow the size. Its comparisons are summed up at the end.
  std::function<std::vector<std::string>(Index size)> inputs_at = {};

  SizeSweep size_sweep = {};
  std::vector<std::string> gpu_variants = {};  ///< those that a CPU does not have
  std::vector<std::string> cpu_variants = {};  ///< those that a GPU does not have
  Index most_size = std::numeric_limits<Index>::max();
  bool has_own_vendor = false;  ///< in place of the device's BLAS
};

std::vector<Workload> gemm_workloads();
std::vector<Workload> residue_workloads();
std::vector<Workload> host_gemm_workloads();
std::vector<Workload> solver_workloads();
std::vector<Workload> dense_workloads();
std::vector<Workload> distributed_workloads();
std::vector<Workload> flow_workloads();
std::vector<Workload> batched_workloads();
std::vector<Workload> batched_solver_workloads();
std::vector<Workload> classic_workloads();

}  // namespace lockstep::perf
