#include "peers/cusparse.hpp"

#include <library_types.h>

#include <memory>
#include <stdexcept>
#include <string>

#include <fmt/core.h>

#include "support/shared_library.hpp"

namespace lockstep::perf {
namespace {

/// One of its algorithms on one product, after its own preprocessing.
class CusparseProduct {
 public:
  CusparseProduct(const SharedLibrary& library, const SparseProduct& product, int algorithm)
      : library_(library), algorithm_(algorithm) {
    constexpr int index_32 = 2;
    const Index n = product.order;
    handle_ = create("cusparseCreate", "cusparseDestroy");
    a_ = create("cusparseCreateCsr", "cusparseDestroySpMat", n, n, product.entries, product.offsets,
                product.columns, product.values, index_32, index_32, 0, CUDA_R_64F);
    x_ = create("cusparseCreateDnVec", "cusparseDestroyDnVec", n, product.x, CUDA_R_64F);
    y_ = create("cusparseCreateDnVec", "cusparseDestroyDnVec", n, product.y, CUDA_R_64F);
    std::size_t bytes = 0;
    call(library.find<Step>("cusparseSpMV_bufferSize"), &bytes);
    buffer_ = gpu_.allocate(bytes + 1);
    if (auto* const preprocess = library.find<Step>("cusparseSpMV_preprocess")) {
      call(preprocess, buffer_.get());
    }
  }

  void operator()() const {
    call(multiply_, buffer_.get());
    gpu_.wait();
  }

 private:
  using Step = int(void*, int, const void*, void*, void*, const void*, void*, int, int, void*);

  static void check(int status) {
    if (status == 0) return;
    throw std::runtime_error(fmt::format("cuSPARSE failed with status {}", status));
  }

  template <class... Arguments>
  std::shared_ptr<void> create(const char* maker, const char* destroyer, Arguments... arguments) {
    void* made = nullptr;
    check(library_.find<int(void**, Arguments...)>(maker)(&made, arguments...));
    return {made, library_.find<int(void*)>(destroyer)};
  }

  void call(Step* step, void* last_argument) const {
    const double one = 1;
    const double zero = 0;
    check(step(handle_.get(), 0, &one, a_.get(), x_.get(), &zero, y_.get(), CUDA_R_64F, algorithm_,
               last_argument));
  }

  SharedLibrary library_;
  int algorithm_;
  Step* multiply_ = library_.find<Step>("cusparseSpMV");
  inspect::Processor gpu_ = inspect::Processor::gpu();
  std::shared_ptr<void> handle_, a_, x_, y_, buffer_;
};

}  // namespace

void add_cusparse(Peer& peer) {
  const SharedLibrary library("libcusparse.so.12");  // of CUDA 12 and of 13
  auto* const property = library.find<int(int, int*)>("cusparseGetProperty");
  int version[2] = {};
  if (property == nullptr || property(0, &version[0]) != 0 || property(1, &version[1]) != 0) return;
  const std::string name = fmt::format("cuSPARSE {}.{}", version[0], version[1]);
  peer.prepare_sparse = [=](const SparseProduct& product) -> std::vector<PreparedProduct> {
    return {{name + ", ALG1", CusparseProduct(library, product, 2)},
            {name + ", ALG2", CusparseProduct(library, product, 3)}};
  };
}

}  // namespace lockstep::perf
