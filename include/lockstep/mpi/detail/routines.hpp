#pragma once

// The distributed routines on pointers and strides. The library holds them for the four types.

#include <exception>
#include <functional>

#include <lockstep/dense/detail/factor/routines.hpp>
#include <lockstep/mpi/grid.hpp>

namespace lockstep::detail::offload {
class Link;
}

namespace lockstep::detail::mpi {

using lockstep::mpi::Grid;
using lockstep::mpi::Layout;

template <class T>
using Spread = lockstep::mpi::Distributed<Matrix<T>>;

template <class T>
struct GridContext {
  const Grid& grid;
  std::function<Context<T>()> local;       ///< a function, so that all ranks learn of its failure
  const offload::Link* staging = nullptr;  ///< if set, every message goes through it
  std::exception_ptr fault = nullptr;      ///< of this rank's Views, for all ranks to learn of

  /// What adapt() makes of some Views. If it refuses one, the routine throws that on every rank.
  template <class Adapt>
  auto adapted(const Adapt& adapt) -> decltype(adapt()) {
    try {
      return adapt();
    } catch (const std::exception&) {
      fault = std::current_exception();
      return {};
    }
  }
};

// These check their arguments, and throw as the public routines of the same names do.

template <class T>
GemmInfo gemm(const GridContext<T>& context, const char* trans_a, const char* trans_b, T alpha,
              const Spread<const T>& a, const Spread<const T>& b, T beta, const Spread<T>& c);

template <class T>
void getrf(const GridContext<T>& context, const Spread<T>& a, const lu::Pivots<int>& pivots);

template <class T>
void getrs(const GridContext<T>& context, const char* trans, const Spread<const T>& a,
           const lu::Pivots<const int>& pivots, const Spread<T>& b);

template <class T>
void gesv(const GridContext<T>& context, const Spread<T>& a, const lu::Pivots<int>& pivots,
          const Spread<T>& b);

template <class T>
void potrf(const GridContext<T>& context, const char* uplo, const Spread<T>& a);

template <class T>
void potrs(const GridContext<T>& context, const char* uplo, const Spread<const T>& a,
           const Spread<T>& b);

template <class T>
void posv(const GridContext<T>& context, const char* uplo, const Spread<T>& a, const Spread<T>& b);

}  // namespace lockstep::detail::mpi
