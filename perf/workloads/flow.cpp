#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "flow/problem.hpp"
#include "support/text.hpp"
#include "workloads/time_variants.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {
namespace {

Verdict judge(const HostMatrix& outputs, const std::vector<FlowAnswer>& answers, double epsilons) {
  const double tolerance = epsilons * std::numeric_limits<double>::epsilon();
  Verdict verdict;
#pragma omp parallel
  {
    Verdict own;
#pragma omp for schedule(static)
    for (Index i = 0; i < outputs.rows(); ++i) {
      for (Index j = 0; j < outputs.cols(); ++j) {
        const double distance = std::abs(outputs.get(i, j).real() - answers[i].outputs[j]);
        const double error = distance == 0 ? 0 : distance / answers[i].scales[j];
        own.add(error, error <= tolerance);
      }
    }
#pragma omp critical
    verdict.add(own.error, own.ok);
  }
  return verdict;
}

/// The ints take the first half of the column's memory.
void pack_first_column(HostMatrix& inputs) {
  for (Index i = 0; i < inputs.rows(); ++i) {
    const auto value = static_cast<int>(inputs.get(i, 0).real());
    std::memcpy(inputs.bytes().data() + i * sizeof(int), &value, sizeof(int));
  }
}

Comparison run_problem(const FlowProblem& problem, const Setup& setup) {
  const Device& device = setup.device;
  const DeviceInfo info = device.info();
  HostMatrix inputs = flow_inputs(problem, setup.input, setup.size);
  HostMatrix outputs({}, setup.size, problem.outputs);
  const std::vector<FlowAnswer> answers = answers_for(problem, inputs);
  if (problem.first_input_is_int) pack_first_column(inputs);
  const auto device_inputs = device.copy_of(inputs);
  const auto device_outputs = device.mirror(outputs);
  const FlowMemory memory{
      info.is_gpu, formatted("{} {} {}", problem.name, setup.input, info.kind()), setup.size,
      static_cast<const double*>(device_inputs.get()), static_cast<double*>(device_outputs.get())};
  const FlowRun run_variant = problem.prepare(memory);

  let_auto_choose(setup, memory.label, run_variant);
  const auto run = [&](const std::string& variant) {
    run_variant(variant);
    return ExecutionInfo{info.kokkos_space};
  };
  const auto check = [&](const ExecutionInfo&) {
    return judge(outputs, answers, problem.tolerance);
  };
  // There are hundreds of these variants, and none needs long to warm up.
  const double pace = info.is_gpu ? 0.5 : 0.25;
  const Comparison comparison{problem.name,
                              setup.input,
                              info.kind(),
                              setup.size,
                              static_cast<double>(setup.size),
                              "el",
                              "plain",
                              time_variants(setup, outputs, memory.outputs, run, check, pace),
                              {.input_bytes = static_cast<double>(inputs.bytes().size()),
                               .output_bytes = static_cast<double>(outputs.bytes().size())}};
  return naming_choice(memory.label, comparison);
}

Workload workload_of(const FlowProblem& problem) {
  // Sorting holds the inputs twice.
  const auto element_bytes = static_cast<double>(
      sizeof(double) * (2 * problem.inputs + problem.outputs) + sizeof(FlowAnswer));
  std::vector<std::string> variants{"branching", "flattened", "skipping", "regrouped", "auto"};
  variants.insert(variants.end(), problem.more_variants.begin(), problem.more_variants.end());
  variants.emplace_back("plain");
  return {.name = problem.name,
          .inputs = {"sorted", "shuffled", "physical"},
          .variants = variants,
          .kokkos_variants = variants,
          .cpu_size = problem.cpu_size,
          .gpu_size = problem.gpu_size,
          .bytes = [=](double elements) { return element_bytes * elements; },
          .run = [=](const Setup& setup) { return run_problem(problem, setup); },
          .size_sweep = of_elements};
}

/// The way from sorted to shuffled, in steps.
Workload divergence_workload(FlowProblem problem) {
  problem.name += "-divergence";
  problem.more_variants.clear();
  problem.gpu_size /= 4;
  Workload workload = workload_of(problem);
  workload.inputs = {"strays-0%",  "strays-1%",  "strays-3%",
                     "strays-10%", "strays-30%", "strays-100%"};
  workload.by_default = false;
  workload.size_sweep = {};
  return workload;
}

}  // namespace

std::vector<Workload> flow_workloads() {
  std::vector<Workload> workloads;
  for (const FlowProblem& problem : flow_problems()) {
    workloads.push_back(workload_of(problem));
    if (problem.name.ends_with("like-arms")) workloads.push_back(divergence_workload(problem));
  }
  return workloads;
}

}  // namespace lockstep::perf
