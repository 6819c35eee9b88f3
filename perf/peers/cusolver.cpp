#include "peers/cusolver.hpp"

#include <cuda_runtime_api.h>

#include <cctype>
#include <memory>
#include <stdexcept>
#include <string>

#include <fmt/core.h>

#include "support/shared_library.hpp"

namespace lockstep::perf {
namespace {

void check_cusolver(int status) {
  if (status != 0) {
    throw std::runtime_error(fmt::format("cuSOLVER failed with status {}", status));
  }
}

/// Its handle and workspace are made when they are first needed, and kept for the timed calls.
class Cusolver {
 public:
  explicit Cusolver(SharedLibrary library) : library_(std::move(library)) {}

  void factor(ScalarType type, int n, void* a, int* pivots) {
    if (!handle_) {
      void* created = nullptr;
      check_cusolver(library_.find<int(void**)>("cusolverDnCreate")(&created));
      handle_.reset(created, library_.find<int(void*)>("cusolverDnDestroy"));
    }
    const std::string name =
        std::string("cusolverDn") + static_cast<char>(std::toupper(type.letter())) + "getrf";
    int entries = 0;
    check_cusolver(library_.find<int(void*, int, int, void*, int, int*)>(
        (name + "_bufferSize").c_str())(handle_.get(), n, n, a, n, &entries));

    const std::size_t bytes = (entries + Index{1}) * type.bytes();
    if (bytes > workspace_bytes_) {
      workspace_ = gpu_.allocate(bytes);
      workspace_bytes_ = bytes;
    }
    auto* const workspace = static_cast<std::byte*>(workspace_.get());
    auto* const info = reinterpret_cast<int*>(workspace + entries * type.bytes());
    check_cusolver(library_.find<int(void*, int, int, void*, int, void*, int*, int*)>(name.c_str())(
        handle_.get(), n, n, a, n, workspace, pivots, info));
    gpu_.wait();
  }

 private:
  SharedLibrary library_;
  std::shared_ptr<void> handle_;
  inspect::Processor gpu_ = inspect::Processor::gpu();
  std::shared_ptr<void> workspace_;
  std::size_t workspace_bytes_ = 0;
};

}  // namespace

void add_cusolver(Peer& peer) {
  // Its version is one behind the toolkit's.
  const SharedLibrary library(fmt::format("libcusolver.so.{}", CUDART_VERSION / 1000 - 1));
  auto* const property = library.find<int(int, int*)>("cusolverGetProperty");
  if (property == nullptr) return;
  int version[2] = {};
  for (const int part : {0, 1}) check_cusolver(property(part, &version[part]));
  peer.solver_name = fmt::format("cuSOLVER {}.{}", version[0], version[1]);
  peer.factor = [solver = std::make_shared<Cusolver>(library)](ScalarType type, Index n, void* a,
                                                               int* pivots) {
    solver->factor(type, static_cast<int>(n), a, pivots);
  };
}

}  // namespace lockstep::perf
