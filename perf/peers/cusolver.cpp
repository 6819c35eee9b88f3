#include "peers/cusolver.hpp"

#include <cuda_runtime_api.h>

#include <cctype>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>

#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

void check_cusolver(int status) {
  if (status != 0) {
    throw std::runtime_error(formatted("cuSOLVER failed with status {}", status));
  }
}

/// Its handle and workspace are made when they are first needed, and kept for the timed calls.
class Cusolver {
 public:
  explicit Cusolver(SharedLibrary library) : library_(std::move(library)) {}

  void factor(ScalarType type, int n, void* a, int* pivots) {
    const std::string name = static_cast<char>(std::toupper(type.letter())) + std::string("getrf");
    const Room room = room_for(name, type.bytes(), n, n, a, n);
    call(name, n, n, a, n, room.work, pivots, room.info);
    gpu_.wait();
  }

  void run(const inspect::DenseCall& dense) {
    constexpr int lower = 0;
    const auto m = static_cast<int>(dense.rows);
    const auto n = static_cast<int>(dense.cols);
    if (dense.routine == inspect::DenseRoutine::potrf) {
      const Room room = room_for("Dpotrf", sizeof(double), lower, n, dense.a, n);
      call("Dpotrf", lower, n, dense.a, n, room.work, room.entries, room.info);
    } else {
      const Room room = room_for("Dgeqrf", sizeof(double), m, n, dense.a, m);
      call("Dgeqrf", m, n, dense.a, m, dense.result, room.work, room.entries, room.info);
    }
    if (dense.routine == inspect::DenseRoutine::orthonormalize) {
      const Room room = room_for("Dorgqr", sizeof(double), m, n, n, dense.a, m, dense.result);
      call("Dorgqr", m, n, n, dense.a, m, dense.result, room.work, room.entries, room.info);
    }
    gpu_.wait();
  }

 private:
  struct Room {
    void* work;
    int entries;
    int* info;
  };

  template <class... Arguments>
  void call(const std::string& name, Arguments... arguments) {
    if (!handle_) {
      void* created = nullptr;
      check_cusolver(library_.find<int(void**)>("cusolverDnCreate")(&created));
      handle_.reset(created, library_.find<int(void*)>("cusolverDnDestroy"));
    }
    check_cusolver(library_.find<int(void*, Arguments...)>(("cusolverDn" + name).c_str())(
        handle_.get(), arguments...));
  }

  /// It asks once for each size, so that the question is not timed.
  template <class... Arguments>
  Room room_for(const std::string& name, Index entry_bytes, int first, int second,
                Arguments... arguments) {
    const auto [known, is_new] = entries_.try_emplace({name, first, second}, 0);
    if (is_new) call(name + "_bufferSize", first, second, arguments..., &known->second);
    const int entries = known->second;
    const std::size_t bytes = (entries + Index{1}) * entry_bytes;
    if (bytes > workspace_bytes_) {
      gpu_.wait();
      workspace_ = gpu_.allocate(bytes);
      workspace_bytes_ = bytes;
    }
    auto* const work = static_cast<std::byte*>(workspace_.get());
    return {work, entries, reinterpret_cast<int*>(work + entries * entry_bytes)};
  }

  std::map<std::tuple<std::string, int, int>, int> entries_;
  SharedLibrary library_;
  std::shared_ptr<void> handle_;
  inspect::Processor gpu_ = inspect::Processor::gpu();
  std::shared_ptr<void> workspace_;
  std::size_t workspace_bytes_ = 0;
};

}  // namespace

void add_cusolver(Peer& peer, const std::function<void(const inspect::DenseCall&)>& syrk) {
  // Its version is one behind the toolkit's.
  const SharedLibrary library(formatted("libcusolver.so.{}", CUDART_VERSION / 1000 - 1));
  auto* const property = library.find<int(int, int*)>("cusolverGetProperty");
  if (property == nullptr) return;
  int version[2] = {};
  for (const int part : {0, 1}) check_cusolver(property(part, &version[part]));
  peer.solver_name = formatted("cuSOLVER {}.{}", version[0], version[1]);
  const auto solver = std::make_shared<Cusolver>(library);
  peer.factor = [solver](ScalarType type, Index n, void* a, int* pivots) {
    solver->factor(type, static_cast<int>(n), a, pivots);
  };
  peer.run_dense = [solver, syrk](const inspect::DenseCall& call) {
    call.routine == inspect::DenseRoutine::syrk ? syrk(call) : solver->run(call);
  };
}

}  // namespace lockstep::perf
