#include "workloads/gemm.hpp"

#include <iostream>

#include "commands/commands.hpp"
#include "commands/file_product.hpp"
#include "commands/stations.hpp"
#include "files/matrix_file.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "support/timing.hpp"
#include "tuning/residues.hpp"

namespace lockstep::perf {
namespace {

const Device& choose_device(const Machine& machine, const GemmRequest& request,
                            const std::string& what, double bytes) {
  if (request.device == "cpu") return machine.cpu();
  if (request.device == "gpu") {
    const Device& gpu = required_gpu(machine);
    require_memory(what, bytes, gpu.available_memory(), "GPU");
    return gpu;
  }
  const Device* gpu = machine.gpu();
  std::string obstacle = machine.why_no_gpu();
  if (gpu != nullptr) {
    if (request.algorithm == "portable" && gpu->info().kokkos_space.empty()) {
      obstacle = "this Kokkos has no GPU space";
    } else if (bytes > gpu->available_memory()) {
      obstacle = "the product does not fit in its memory";
    } else {
      return *gpu;
    }
  }
  std::cout << "gpu: not used (" << obstacle << "); using the CPU\n";
  return machine.cpu();
}

}  // namespace

int run_gemm(const GemmRequest& request) {
  const bool strassen = request.algorithm == "strassen";
  if (request.depth > 0 && !strassen) throw InputError("--depth needs --algorithm strassen");
  check_matrix_output(request.output);

  FileProduct files(request.a, request.b);
  DeviceProduct product = files.shape();
  const std::string& what = files.description();
  const ScalarType type = product.type;
  const Index m = product.m;
  const Index n = product.n;
  const double bytes = files.bytes(strassen);
  require_memory(what, bytes, available_host_memory(), "host");

  const Machine machine(request.device != "cpu");
  const Device& device = choose_device(machine, request, what, bytes);
  HostMatrix a = files.read_a();
  HostMatrix b = files.read_b();
  HostMatrix c(type, m, n);

  const auto on_device = device.place(product, a, b, c);
  const GemmOptions options{.algorithm = algorithms().at(request.algorithm),
                            .strassen_depth = request.depth};
  GemmInfo info;
  const double seconds = seconds_of([&] { info = device.multiply(product, options); });
  device.download(c, product.c);
  write_matrix(request.output, c, files.result_axes());

  std::cout << one_line(request.output) << ": " << dimensions(m, n) << ' '
            << (type.complex ? "complex " : "") << (type.single ? "float" : "double") << ", by "
            << info.engine;
  if (info.strassen_depth > 0) std::cout << " with Strassen of depth " << info.strassen_depth;
  std::cout << " on the " << device.info().kind() << " in " << with_prefix(seconds, "s") << '\n';
  if (options.algorithm == Algorithm::residues) {
    std::cout << examine_residues(device, product, options).reason() << '\n';
  }
  return 0;
}

}  // namespace lockstep::perf
