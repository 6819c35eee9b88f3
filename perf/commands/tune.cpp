#include <cmath>
#include <filesystem>
#include <iostream>

#include "commands/commands.hpp"
#include "commands/device_choice.hpp"
#include "files/output_file.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "tuning/calibration.hpp"
#include "workloads/gemm.hpp"

namespace lockstep::perf {
namespace {

/// Makes its folder, and throws if the profile could not be saved there.
std::string writable_profile_path(const std::string& processor) {
  std::string path = inspect::profile_path(processor);
  if (path.empty()) {
    throw InputError("there is no folder for profiles; set LOCKSTEP_PROFILES to one");
  }
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) {
    throw InputError(folder.string() + ": cannot make this folder: " + failure.message());
  }
  if (std::filesystem::is_other(path, failure)) throw InputError(path + ": it is not a plain file");
  check_output(path);
  return path;
}

std::string summary_of(const Calibration& result) {
  constexpr double doubtful_error = 0.25;
  if (result.costs.empty()) return "too few timings, so left as it was; give it more --seconds";
  return formatted(
      "{} timings; half of the predictions are within {}%{}", result.timings,
      static_cast<long>(std::ceil(100 * result.typical_error)),
      result.typical_error > doubtful_error ? ". If the machine was busy, tune again" : "");
}

void tune_device(const Device& device, double seconds) {
  const std::string processor = device.processor().name();
  const std::string path = writable_profile_path(processor);
  const double bytes = calibration_bytes(device);
  require_memory("tuning", bytes, available_host_memory(), "host");
  if (device.info().is_gpu) require_memory("tuning", bytes, device.available_memory(), "GPU");

  std::cout << device.info().kind() << ": " << one_line(processor) << '\n' << std::flush;
  inspect::MachineProfile profile{inspect::processor_key(processor)};
  for (const auto& [name, type] : product_types()) {
    Calibration result =
        calibrate(device, type, seconds / static_cast<double>(product_types().size()));
    std::cout << "  " << name << ": " << summary_of(result) << '\n' << std::flush;
    profile.costs.merge(result.costs);
  }

  // Paths that were not measured keep their costs. The new file takes the old one's place in one
  // step, so readers and other writers only ever meet a whole profile.
  profile.costs.merge(inspect::load_profile(processor).profile.costs);
  write_output(path, [&](std::ostream& out) { inspect::write_profile(out, profile); });
  std::cout << "  saved to " << one_line(path) << '\n';
}

}  // namespace

int run_tune(const TuneRequest& request) {
  if (std::isnan(request.seconds) || request.seconds < 1 || request.seconds > 3600) {
    throw InputError("--seconds must be from 1 to 3600");
  }
  const Machine machine(request.device != "cpu");
  for (const Device* device : devices_of(machine, request.device)) {
    tune_device(*device, request.seconds);
  }
  return 0;
}

}  // namespace lockstep::perf
