#include <cstdint>
#include <string_view>
#include <type_traits>

#include "peers/peer.hpp"
#include "support/host.hpp"
#include "support/input_error.hpp"
#include "support/shared_library.hpp"

namespace lockstep::perf {
namespace {

/// Real scalars are passed by value, complex ones by address.
template <class Scalar>
using Gemm = void(int, int, int, int, int, int, Scalar, const void*, int, const void*, int, Scalar,
                  void*, int);

class Cblas {
 public:
  explicit Cblas(const SharedLibrary& library)
      : sgemm_(library.find<Gemm<float>>("cblas_sgemm")),
        dgemm_(library.find<Gemm<double>>("cblas_dgemm")),
        cgemm_(library.find<Gemm<const void*>>("cblas_cgemm")),
        zgemm_(library.find<Gemm<const void*>>("cblas_zgemm")) {}

  [[nodiscard]] bool complete() const {
    return sgemm_ != nullptr && dgemm_ != nullptr && cgemm_ != nullptr && zgemm_ != nullptr;
  }

  void operator()(const DeviceProduct& p) const {
    constexpr int column_major = 102;
    constexpr int no_transpose = 111;
    const auto call = [&](auto* gemm, auto one, auto zero) {
      const auto m = static_cast<int>(p.m);
      const auto k = static_cast<int>(p.k);
      gemm(column_major, no_transpose, no_transpose, m, static_cast<int>(p.n), k, one, p.a, m, p.b,
           k, zero, p.c, m);
    };
    p.type.visit([&]<class T>(T zero) {
      const T one(1);
      if constexpr (std::is_same_v<T, float>) {
        call(sgemm_, one, zero);
      } else if constexpr (std::is_same_v<T, double>) {
        call(dgemm_, one, zero);
      } else {
        call(p.type.single ? cgemm_ : zgemm_, &one, &zero);
      }
    });
  }

 private:
  Gemm<float>* sgemm_;
  Gemm<double>* dgemm_;
  Gemm<const void*>* cgemm_;
  Gemm<const void*>* zgemm_;
};

/// Gives the library as many threads as Lockstep has. BLIS would otherwise take one.
void use_all_cores(const SharedLibrary& library) {
  for (const char* symbol : {"openblas_set_num_threads", "MKL_Set_Num_Threads"}) {
    if (auto* set = library.find<void(int)>(symbol)) set(host_threads());
  }
  if (auto* set = library.find<void(std::int64_t)>("bli_thread_set_num_threads")) {
    set(host_threads());
  }
}

/// An OpenBLAS that does not know the processor runs slow kernels, so the name says which it took.
std::string describe(const SharedLibrary& library, const std::string& file) {
  auto* const config = library.find<const char*()>("openblas_get_config");
  auto* const core = library.find<const char*()>("openblas_get_corename");
  if (config == nullptr || core == nullptr) return file;
  const std::string_view text = config();
  return std::string(text.substr(0, text.find(' ', text.find(' ') + 1))) + " (" + core() + ")";
}

std::optional<Peer> peer_of(const SharedLibrary& library, const std::string& file) {
  const Cblas cblas(library);
  if (!cblas.complete()) return std::nullopt;
  use_all_cores(library);
  return Peer{describe(library, file), cblas};
}

}  // namespace

std::optional<Peer> load_cpu_peer(const std::string& library) {
  if (!library.empty()) {
    const SharedLibrary named(library);
    if (!named.loaded()) throw InputError("--blas: " + named.error());
    if (auto peer = peer_of(named, library)) return peer;
    throw InputError("--blas: " + library + " lacks cblas_sgemm, _dgemm, _cgemm or _zgemm");
  }
  for (const char* file : {"libopenblas.so.0", "libmkl_rt.so", "libmkl_rt.so.2", "libblis.so.4"}) {
    if (auto peer = peer_of(SharedLibrary(file), file)) return peer;
  }
  return std::nullopt;
}

}  // namespace lockstep::perf
