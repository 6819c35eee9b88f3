#include "workloads/gemm.hpp"

#include <iostream>

#include "commands/commands.hpp"
#include "commands/device_choice.hpp"
#include "commands/file_product.hpp"
#include "files/matrix_file.hpp"
#include "inspect/residues.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "support/timing.hpp"

namespace lockstep::perf {

int run_gemm(const GemmRequest& request) {
  const bool strassen = request.algorithm == "strassen";
  if (request.depth > 0 && !strassen) throw InputError("--depth needs --algorithm strassen");
  prepare_matrix_output(request.output);

  FileProduct files(request.a, request.b);
  DeviceProduct product = files.shape();
  const std::string& what = files.description();
  const ScalarType type = product.type;
  const Index m = product.m;
  const Index n = product.n;
  const double bytes = files.bytes(strassen);
  require_memory(what, bytes, available_host_memory(), "host");

  const Machine machine(request.device != "cpu");
  const bool lacks_kernels = request.algorithm == "portable" && machine.gpu() != nullptr &&
                             machine.gpu()->info().kokkos_space.empty();
  // Matrices that do not fit on the card go through it in tiles.
  const bool offloads = machine.gpu() != nullptr && request.algorithm != "portable" &&
                        bytes > machine.gpu()->available_memory();
  const Device& device =
      offloads ? machine.cpu()
               : chosen_device(machine, request.device, what, bytes,
                               lacks_kernels ? "this Kokkos has no GPU space" : nullptr);
  HostMatrix a = files.read_a();
  HostMatrix b = files.read_b();
  HostMatrix c(type, m, n);

  const auto on_device = device.place(product, a, b, c);
  const GemmOptions options{.algorithm = algorithms().at(request.algorithm),
                            .strassen_depth = request.depth,
                            .offload = {offloads ? Offload::always : Offload::never}};
  GemmInfo info;
  const double seconds = seconds_of([&] { info = device.multiply(product, options); });
  device.download(c, product.c);
  write_matrix(request.output, c, files.result_axes());

  std::cout << one_line(request.output) << ": " << dimensions(m, n) << ' ' << type.name() << ", by "
            << info.engine;
  if (info.strassen_depth > 0) std::cout << " with Strassen of depth " << info.strassen_depth;
  std::cout << " on the " << (offloads ? "gpu, in tiles," : device.info().kind()) << " in "
            << with_prefix(seconds, "s") << '\n';
  const bool by_residues = std::string_view(info.engine).ends_with("-residues");
  if ((by_residues || options.algorithm == Algorithm::residues) && !offloads) {
    std::cout << inspect::examine_residues(device.processor(), product, options).reason << '\n';
  }
  return 0;
}

}  // namespace lockstep::perf
