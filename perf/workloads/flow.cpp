#include <cmath>
#include <limits>
#include <vector>

#include "workloads/flow_inputs.hpp"
#include "workloads/flow_reference.hpp"
#include "workloads/race.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {
namespace {

std::vector<FlowAnswer> answers_for(FlowKernel kernel, const HostMatrix& inputs) {
  std::vector<FlowAnswer> answers(inputs.rows());
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < inputs.rows(); ++i) {
    answers[i] = flow_reference(kernel, inputs_of_element(inputs, i));
  }
  return answers;
}

Verdict judge(const HostMatrix& outputs, const std::vector<FlowAnswer>& answers) {
  constexpr double tolerance = 16 * std::numeric_limits<double>::epsilon();
  Verdict verdict;
#pragma omp parallel
  {
    Verdict own;
#pragma omp for schedule(static)
    for (Index i = 0; i < outputs.rows(); ++i) {
      for (Index j = 0; j < outputs.cols(); ++j) {
        const double distance = std::abs(outputs.get(i, j).real() - answers[i].outputs[j]);
        const double error = distance == 0 ? 0 : distance / answers[i].scale;
        own.add(error, error <= tolerance);
      }
    }
#pragma omp critical
    verdict.add(own.error, own.ok);
  }
  return verdict;
}

Contest run_kernel(const std::string& name, FlowKernel kernel, const Trial& trial) {
  const Device& device = trial.device;
  const DeviceInfo info = device.info();
  HostMatrix inputs = flow_inputs(kernel, trial.input, trial.size);
  HostMatrix outputs({}, trial.size, output_count(kernel));
  const std::vector<FlowAnswer> answers = answers_for(kernel, inputs);
  const auto device_inputs = device.copy_of(inputs);
  const auto device_outputs = device.mirror(outputs);
  const DeviceTransform work{kernel, trial.size, static_cast<const double*>(device_inputs.get()),
                             static_cast<double*>(device_outputs.get())};

  const auto run = [&](const std::string& variant) {
    device.transform(work, variant == "flattened");
    return GemmInfo{info.kokkos_space.c_str()};
  };
  const auto check = [&](const GemmInfo&) { return judge(outputs, answers); };
  return {name,
          trial.input,
          info.kind(),
          trial.size,
          static_cast<double>(trial.size),
          "el",
          "branching",
          race(trial, outputs, work.outputs, run, check)};
}

Workload kernel_workload(const std::string& name, FlowKernel kernel) {
  // Sorting holds the inputs twice.
  const auto element_bytes = static_cast<double>(
      sizeof(double) * (2 * input_count(kernel) + output_count(kernel)) + sizeof(FlowAnswer));
  return {.name = name,
          .inputs = {"sorted", "shuffled", "physical"},
          .variants = {"branching", "flattened"},
          // Not a power of two: all columns would share cache sets, which hurts `branching` most.
          .cpu_size = 1'000'000,
          .gpu_size = 10'000'000,
          .bytes = [=](double elements) { return element_bytes * elements; },
          .run = [=](const Trial& trial) { return run_kernel(name, kernel, trial); }};
}

}  // namespace

std::vector<Workload> flow_workloads() {
  return {kernel_workload("minmod", FlowKernel::minmod),
          kernel_workload("van-leer", FlowKernel::van_leer),
          kernel_workload("monotonized-central", FlowKernel::monotonized_central),
          kernel_workload("superbee", FlowKernel::superbee),
          kernel_workload("hllc", FlowKernel::hllc)};
}

}  // namespace lockstep::perf
