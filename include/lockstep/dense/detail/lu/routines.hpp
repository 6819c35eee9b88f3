#pragma once

// The solvers on pointers and strides. The library holds them for the four scalar types.

#include <exception>
#include <memory>

#include <lockstep/dense/detail/lu/engine.hpp>
#include <lockstep/dense/detail/planner.hpp>
#include <lockstep/dense/lu_results.hpp>

namespace lockstep::detail::lu {

/// Everything that a call computes with.
template <class T>
struct Tools {
  const RatedEngine<T>* products;
  const Engine<T>* engine;
  Queue queue;
  Allocator allocator;
  GemmOptions options;
  Workspace* scratch = nullptr;          ///< null borrows one from the library
  std::shared_ptr<const void> own = {};  ///< the engines, unless they live for ever
  const char* why_portable = "";

  /// For a caller that cannot fail: finishes a product that has thrown.
  void (*rescue)(const Product<T>& product, const std::exception& failure) = nullptr;
};

/// For a caller that has no portable engine. Throws Error if the queue has no tuned one.
template <class T>
Tools<T> tuned_tools(const Queue& queue, const Allocator& allocator, const GemmOptions& options);

/// As the caller stores them.
template <class Int>
using Pivots = Matrix<Int>;

/// As in the BLAS, the first letter of each decides.
struct TrsmLetters {
  const char* side;
  const char* uplo;
  const char* trans;
  const char* diag;
};

// These check their arguments, and throw as the public routines of the same names do.

template <class T>
void trsm(const Tools<T>& tools, const TrsmLetters& letters, T alpha, const Matrix<const T>& a,
          const Matrix<T>& b);

template <class T>
void getrf(const Tools<T>& tools, const Matrix<T>& a, const Pivots<int>& pivots);

template <class T>
void getrs(const Tools<T>& tools, const char* trans, const Matrix<const T>& a,
           const Pivots<const int>& pivots, const Matrix<T>& b);

template <class T>
void gesv(const Tools<T>& tools, const Matrix<T>& a, const Pivots<int>& pivots, const Matrix<T>& b);

/// The engines of a refined solution. The norms of complex matrices need the real one.
template <class T>
struct MixedTools {
  Tools<T> full;
  Tools<SingleOf<T>> single;
  Tools<double> real;
};

template <class T>
Refinement gesv_mixed(const MixedTools<T>& callers, const Matrix<const T>& a,
                      const Matrix<const T>& b, const Matrix<T>& x);

}  // namespace lockstep::detail::lu
