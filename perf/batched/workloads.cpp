#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <random>
#include <utility>

#include "batched/runners.hpp"
#include "support/text.hpp"
#include "workloads/time_variants.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {
namespace {

struct BatchInput {
  BatchLayout layout;
  Index n;
};

HostMatrix random_entries(Index count) {
  constexpr Index stretch = 1 << 16;
  HostMatrix entries({}, count, 1);
#pragma omp parallel for schedule(static)
  for (Index first = 0; first < count; first += stretch) {
    std::mt19937_64 random(first);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (Index i = first; i < std::min(first + stretch, count); ++i) {
      entries.set(i, 0, uniform(random));
    }
  }
  return entries;
}

/// On a CPU, every variant has as many threads as Kokkos has.
void copy_entries(const inspect::Processor& processor, const BatchJob& job, int threads) {
  const Index entries = job.problem.copy_entries();
  if (processor.is_gpu()) {
    processor.copy(job.output, job.inputs, entries * sizeof(double));
    return processor.wait();
  }
#pragma omp parallel for num_threads(threads)
  for (int t = 0; t < threads; ++t) {
    const Index first = entries * t / threads;
    std::copy(job.inputs + first, job.inputs + entries * (t + 1) / threads, job.output + first);
  }
}

/// For LayoutRight. A library without a routine for batches is called from every thread.
void multiply_by_vendor(const Peer& peer, const BatchJob& job, [[maybe_unused]] int threads) {
  inspect::BatchProduct batch = job.batch();
  std::swap(batch.a, batch.b);  // read by columns, the same memory holds C^T = B^T A^T
  if (peer.multiply_batch) return peer.multiply_batch(batch);
  const Index n = job.problem.n;
  const auto alone = peer.on_calling_threads();
#pragma omp parallel for num_threads(threads) schedule(static)
  for (Index i = 0; i < job.problem.count; ++i) {
    peer.multiply({{}, n, n, n, batch.a.at(i, 0, 0), batch.b.at(i, 0, 0), batch.c.at(i, 0, 0)});
  }
}

Verdict judge_copy(const double* from, const double* to, Index entries) {
  bool same = true;
#pragma omp parallel for schedule(static) reduction(&& : same)
  for (Index i = 0; i < entries; ++i) same = same && from[i] == to[i];
  return {same ? 0.0 : 1.0, same};
}

Comparison run_batches(const std::string& name, BatchInput input, Setup setup) {
  if (input.layout.left) std::erase(setup.variants, "vendor");  // no BLAS takes that layout
  const DeviceInfo info = setup.device.info();
  const auto problem = BatchProblem::of(input.layout, input.n, setup.size);
  HostMatrix inputs = random_entries(problem.input_entries());
  HostMatrix output({}, problem.copy_entries(), 1);
  const BatchJob on_host{problem, reinterpret_cast<const double*>(inputs.bytes().data()),
                         reinterpret_cast<double*>(output.bytes().data())};
  const BatchCheck check(on_host.batch());

  const auto device_inputs = setup.device.copy_of(inputs);
  const auto device_output = setup.device.mirror(output);
  const BatchJob job{problem, static_cast<const double*>(device_inputs.get()),
                     static_cast<double*>(device_output.get())};
  const inspect::Processor& processor = setup.device.processor();
  const char* const kernel = inspect::batch_kernel_name(processor);

  const auto run = [&](const std::string& variant) -> ExecutionInfo {
    if (variant == "copy") {
      copy_entries(processor, job, info.kokkos_threads);
      return {"memcpy"};
    }
    if (variant == "vendor" && setup.peer) {
      multiply_by_vendor(*setup.peer, job, info.kokkos_threads);
      return {setup.peer->name};
    }
    if (info.kokkos_space.empty()) {
      inspect::gemm_batched(processor, job.batch());
      processor.wait();
    } else {
      multiply_with_kokkos(job, info.is_gpu);
    }
    return {kernel};
  };
  const auto judge = [&](const ExecutionInfo& execution) {
    if (execution.engine != "memcpy") return check();
    return judge_copy(on_host.inputs, on_host.output, problem.copy_entries());
  };
  constexpr double pace = 0.1;  // there are many comparisons, and their runs are short
  const auto bytes = static_cast<double>(2 * output.bytes().size());
  const auto entries = static_cast<double>(problem.count * problem.n * problem.n);
  const Cost cost{2 * static_cast<double>(problem.n) * entries,
                  static_cast<double>(sizeof(double) * problem.input_entries()),
                  sizeof(double) * entries};
  return {
      name,  setup.input, info.kind(), setup.size,
      bytes, "B",         "copy",      time_variants(setup, output, job.output, run, judge, pace),
      cost};
}

/// Every size in every layout. An input's name is like "left-8".
Workload batch_workload(const std::string& name, const std::vector<BatchLayout>& layouts,
                        const std::vector<Index>& sizes) {
  std::vector<std::string> names;
  std::map<std::string, BatchInput> inputs;
  for (const BatchLayout& layout : layouts) {
    for (const Index n : sizes) {
      inputs.emplace(names.emplace_back(formatted("{}-{}", layout.name, n)), BatchInput{layout, n});
    }
  }
  return {
      .name = name,
      .inputs = names,
      .variants = {"auto", "vendor", "copy"},
      .kokkos_variants = {},
      .cpu_size = 2'000'000,
      .gpu_size = 16'000'000,
      .bytes = [](double entries) { return 4.5 * sizeof(double) * entries; },
      .run = [=](const Setup& setup) { return run_batches(name, inputs.at(setup.input), setup); },
      .by_default = name == "batched"};
}

}  // namespace

std::vector<Workload> batched_workloads() {
  const BatchLayout right{.name = "right", .left = false, .shares_a = false};
  const BatchLayout left{.name = "left", .left = true, .shares_a = false};
  const BatchLayout right_shared{.name = "shared-right", .left = false, .shares_a = true};
  const BatchLayout left_shared{.name = "shared-left", .left = true, .shares_a = true};
  const BatchLayout left_odd{.name = "odd-left", .left = true, .shares_a = false, .odd = true};
  std::vector<Index> every_size(31);
  std::iota(every_size.begin(), every_size.end(), 2);
  std::ranges::copy_if(batched_orders, std::back_inserter(every_size),
                       [](Index n) { return n > 32; });
  return {batch_workload("batched", {right, left}, {3, 8, 24}),
          batch_workload("batched-sweep", {right, left, right_shared, left_shared, left_odd},
                         every_size)};
}

}  // namespace lockstep::perf
