#include "workloads/gemm.hpp"

#include <iostream>
#include <utility>

#include "commands/commands.hpp"
#include "commands/stations.hpp"
#include "files/matrix_file.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"
#include "support/timing.hpp"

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

HostMatrix load(MatrixReader& reader, ScalarType type, Index rows, Index cols) {
  HostMatrix matrix(type, rows, cols);
  reader.read(matrix);
  return matrix;
}

}  // namespace

int run_gemm(const GemmRequest& request) {
  const bool strassen = request.algorithm == "strassen";
  if (request.depth > 0 && !strassen) throw InputError("--depth needs --algorithm strassen");
  check_matrix_output(request.output);

  const auto a_file = open_matrix(request.a);
  const auto b_file = open_matrix(request.b);
  MatrixHeader left = a_file->header();
  const MatrixHeader& right = b_file->header();
  if (left.is_vector) std::swap(left.rows, left.cols);  // a row, as in NumPy
  const std::string what = "the product of " + dimensions(left.rows, left.cols) + " (" +
                           left.origin + ") and " + dimensions(right.rows, right.cols) + " (" +
                           right.origin + ")";
  if (left.cols != right.rows) {
    throw InputError(what + " is undefined: the second matrix must have " +
                     std::to_string(left.cols) + " rows");
  }

  const ScalarType type{.single = left.type.single && right.type.single,
                        .complex = left.type.complex || right.type.complex};
  const Index m = left.rows;
  const Index n = right.cols;
  const Index k = left.cols;
  const double bytes = product_bytes(type, static_cast<double>(m), static_cast<double>(n),
                                     static_cast<double>(k), strassen);
  require_memory(what, bytes, available_host_memory(), "host");

  const Machine machine(request.device != "cpu");
  const Device& device = choose_device(machine, request, what, bytes);
  HostMatrix a = load(*a_file, type, m, k);
  HostMatrix b = load(*b_file, type, k, n);
  HostMatrix c(type, m, n);

  const auto device_a = device.copy_of(a);
  const auto device_b = device.copy_of(b);
  const auto device_c = device.mirror(c);
  GemmInfo info;
  const double seconds = seconds_of([&] {
    info = device.multiply(
        {type, m, n, k, device_a.get(), device_b.get(), device_c.get()},
        {.algorithm = algorithms().at(request.algorithm), .strassen_depth = request.depth});
  });
  device.download(c, device_c.get());
  write_matrix(request.output, c, 2 - (left.is_vector ? 1 : 0) - (right.is_vector ? 1 : 0));

  std::cout << one_line(request.output) << ": " << dimensions(m, n) << ' '
            << (type.complex ? "complex " : "") << (type.single ? "float" : "double") << ", by "
            << info.engine;
  if (info.strassen_depth > 0) std::cout << " with Strassen of depth " << info.strassen_depth;
  std::cout << " on the " << device.info().kind() << " in " << with_prefix(seconds, "s") << '\n';
  return 0;
}

}  // namespace lockstep::perf
