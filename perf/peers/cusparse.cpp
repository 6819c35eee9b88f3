#include "peers/cusparse.hpp"

#include <library_types.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

/// One of its algorithms on one product, after its own preprocessing.
class CusparseProduct {
 public:
  CusparseProduct(const SharedLibrary& library, const SparseProduct& product, int algorithm)
      : library_(library), algorithm_(algorithm), has_several_(product.vectors > 1) {
    constexpr int index_32 = 2;
    const Index n = product.order;
    const Index k = product.vectors;
    handle_ = create("cusparseCreate", "cusparseDestroy");
    check(library.find<int(void*, void*)>("cusparseSetStream")(handle_.get(), product.stream));
    a_ = create("cusparseCreateCsr", "cusparseDestroySpMat", n, n, product.entries, product.offsets,
                product.columns, product.values, index_32, index_32, 0, CUDA_R_64F);
    const auto dense = [&](const double* data) {
      if (!has_several_) {
        return create("cusparseCreateDnVec", "cusparseDestroyDnVec", n, data, CUDA_R_64F);
      }
      return create("cusparseCreateDnMat", "cusparseDestroyDnMat", n, k,
                    product.is_row_major ? k : n, data, CUDA_R_64F, product.is_row_major ? 2 : 1);
    };
    x_ = dense(product.x);
    y_ = dense(product.y);
    std::size_t bytes = 0;
    call(step("_bufferSize"), &bytes);
    buffer_ = inspect::Processor::gpu().allocate(bytes + 1);
    if (void* const preprocess = step("_preprocess")) call(preprocess, buffer_.get());
  }

  void operator()() const { call(multiply_, buffer_.get()); }

 private:
  using OneStep = int(void*, int, const void*, void*, void*, const void*, void*, int, int, void*);
  using SeveralStep = int(void*, int, int, const void*, void*, void*, const void*, void*, int, int,
                          void*);

  [[nodiscard]] void* step(const std::string& suffix) const {
    return library_.find<void>(((has_several_ ? "cusparseSpMM" : "cusparseSpMV") + suffix).c_str());
  }

  static void check(int status) {
    if (status == 0) return;
    throw std::runtime_error(formatted("cuSPARSE failed with status {}", status));
  }

  template <class... Arguments>
  std::shared_ptr<void> create(const char* maker, const char* destroyer, Arguments... arguments) {
    void* made = nullptr;
    check(library_.find<int(void**, Arguments...)>(maker)(&made, arguments...));
    return {made, library_.find<int(void*)>(destroyer)};
  }

  void call(void* function, void* last_argument) const {
    const double one = 1;
    const double zero = 0;
    const auto with = [&](auto* typed, auto... operations) {
      check(typed(handle_.get(), operations..., &one, a_.get(), x_.get(), &zero, y_.get(),
                  CUDA_R_64F, algorithm_, last_argument));
    };
    if (has_several_) return with(reinterpret_cast<SeveralStep*>(function), 0, 0);
    with(reinterpret_cast<OneStep*>(function), 0);
  }

  SharedLibrary library_;
  int algorithm_;
  bool has_several_;
  void* multiply_ = step("");
  std::shared_ptr<void> handle_, a_, x_, y_, buffer_;
};

}  // namespace

void add_cusparse(Peer& peer) {
  const SharedLibrary library("libcusparse.so.12");  // of CUDA 12 and of 13
  auto* const property = library.find<int(int, int*)>("cusparseGetProperty");
  int version[2] = {};
  if (property == nullptr || property(0, &version[0]) != 0 || property(1, &version[1]) != 0) return;
  const std::string name = formatted("cuSPARSE {}.{}", version[0], version[1]);
  peer.prepare_sparse = [=](const SparseProduct& product) {
    std::vector<PreparedProduct> ways;
    for (const int algorithm : product.vectors > 1 ? std::vector{4, 6, 12} : std::vector{2, 3}) {
      ways.push_back({formatted("{}, ALG{}", name, ways.size() + 1),
                      CusparseProduct(library, product, algorithm)});
    }
    return ways;
  };
}

}  // namespace lockstep::perf
