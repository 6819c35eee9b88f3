#include "peers/cpu_vectors.hpp"

#include <memory>
#include <stdexcept>

#include "support/text.hpp"

namespace lockstep::perf {
namespace {

constexpr int row_major = 101;
constexpr int column_major = 102;

/// By MKL's inspector and executor, which are told to expect many products.
class MklProduct {
 public:
  MklProduct(const SharedLibrary& library, const SparseProduct& product)
      : library_(library), product_(product) {
    constexpr int expected_calls = 10'000;
    void* made = nullptr;
    call("mkl_sparse_d_create_csr", &made, 0, order(), order(), product.offsets,
         product.offsets + 1, product.columns, product.values);
    matrix_.reset(made, library.find<int(void*)>("mkl_sparse_destroy"));
    if (vectors() == 1) {
      call("mkl_sparse_set_mv_hint", made, untransposed, Description{}, expected_calls);
    } else {
      call("mkl_sparse_set_mm_hint", made, untransposed, Description{}, layout(), vectors(),
           expected_calls);
    }
    call("mkl_sparse_optimize", made);
  }

  void operator()() const {
    if (vectors() == 1) {
      return call("mkl_sparse_d_mv", untransposed, 1.0, matrix_.get(), Description{}, product_.x,
                  0.0, product_.y);
    }
    const int pitch = product_.is_row_major ? vectors() : order();
    call("mkl_sparse_d_mm", untransposed, 1.0, matrix_.get(), Description{}, layout(), product_.x,
         vectors(), pitch, 0.0, product_.y, pitch);
  }

 private:
  static constexpr int untransposed = 10;

  /// Of a general matrix.
  struct Description {
    int type = 20;
    int fill = 42;
    int diagonal = 50;
  };

  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    if (const int status = library_.find<int(Arguments...)>(name)(arguments...)) {
      throw std::runtime_error(formatted("{} failed with status {}", name, status));
    }
  }

  [[nodiscard]] int order() const { return static_cast<int>(product_.order); }
  [[nodiscard]] int vectors() const { return static_cast<int>(product_.vectors); }
  [[nodiscard]] int layout() const { return product_.is_row_major ? row_major : column_major; }

  SharedLibrary library_;
  SparseProduct product_;
  std::shared_ptr<void> matrix_;
};

}  // namespace

void add_cpu_vectors(Peer& peer, const SharedLibrary& library) {
  using In = const double*;
  auto* const dot = library.find<double(int, In, int, In, int)>("cblas_ddot");
  auto* const nrm2 = library.find<double(int, In, int)>("cblas_dnrm2");
  auto* const axpy = library.find<void(int, double, In, int, double*, int)>("cblas_daxpy");
  auto* const scal = library.find<void(int, double, double*, int)>("cblas_dscal");
  auto* const axpby =
      library.find<void(int, double, In, int, double, double*, int)>("cblas_daxpby");
  auto* const gemv =
      library.find<void(int, int, int, int, double, In, int, In, int, double, double*, int)>(
          "cblas_dgemv");
  if (dot == nullptr) return;
  const auto narrow = [](Index size) { return static_cast<int>(size); };
  VectorCalls calls{
      .dot = [=](Index n, In x, In y, double* result) { *result = dot(narrow(n), x, 1, y, 1); },
      .nrm2 = [=](Index n, In x, double* result) { *result = nrm2(narrow(n), x, 1); },
      .axpy = [=](Index n, In alpha, In x, double* y) { axpy(narrow(n), *alpha, x, 1, y, 1); },
      .scal = [=](Index n, In alpha, double* x) { scal(narrow(n), *alpha, x, 1); },
      .axpby = [=](Index n, In alpha, In x, In beta,
                   double* y) { axpby(narrow(n), *alpha, x, 1, *beta, y, 1); },
      .gemv =
          [=](bool transposes, Index rows, Index cols, In a, In x, double* y) {
            gemv(column_major, transposes ? 112 : 111, narrow(rows), narrow(cols), 1, a,
                 narrow(rows), x, 1, 0, y, 1);
          }};
  if (axpby == nullptr) calls.axpby = nullptr;  // it is an extension
  peer.vector_calls = [calls](void* /*stream*/, bool /*scalars_on_device*/) { return calls; };
  if (library.find<void()>("mkl_sparse_optimize") == nullptr) return;
  peer.prepare_sparse = [library, name = peer.name](const SparseProduct& product) {
    return std::vector<PreparedProduct>{{name, MklProduct(library, product)}};
  };
}

}  // namespace lockstep::perf
