#pragma once

// The dense routines on the tuned back ends, for memory that is in no View. That is how the tool
// runs them on a GPU for which Kokkos has no space. They queue their work and throw as the public
// routines do.

#include <lockstep/dense/gemm_options.hpp>
#include <lockstep/dense/lu_results.hpp>

#include "inspect/processor.hpp"

namespace lockstep::inspect {

/// Of the products that do not go by residues. Throws Error if the processor has none.
const char* engine_name(const Processor& processor, ScalarType type);

GemmInfo gemm(const Processor& processor, const DeviceProduct& product, const GemmOptions& options);

/// `count` square matrices. Distances are in entries, and `matrix` is 0 for one that all share.
template <class T>
struct StridedBatch {
  T* data;
  Index matrix;
  Index row;
  Index col;

  [[nodiscard]] T* at(Index number, Index i, Index j) const {
    return data + (number * matrix + i * row + j * col);
  }
};

/// C(i) = A(i) B(i)
struct BatchProduct {
  Index count;
  Index order;
  StridedBatch<const double> a;
  StridedBatch<const double> b;
  StridedBatch<double> c;
};

/// What gemm_batched runs there, which may be "portable".
const char* batch_kernel_name(const Processor& processor);

void gemm_batched(const Processor& gpu, const BatchProduct& batch);

/// A X = B, of dense column-major matrices. X starts as a copy of B.
struct DeviceSystem {
  ScalarType type;
  Index order;
  Index sides;
  void* a;
  const void* b;
  void* x;
  int* pivots;
};

void getrf(const Processor& processor, const DeviceSystem& system, const GemmOptions& options);
void getrs(const Processor& processor, const DeviceSystem& system, const GemmOptions& options);
Refinement gesv_mixed(const Processor& processor, const DeviceSystem& system,
                      const GemmOptions& options);

/// Of dense column-major matrices. X has max(rows, cols) rows, and starts as B.
struct LeastSquaresSystem {
  ScalarType type;
  Index rows;
  Index cols;
  Index sides;
  void* a;
  void* x;
};

void gels(const Processor& processor, const LeastSquaresSystem& system);

enum class DenseRoutine : char { syrk, potrf, geqrf, orthonormalize };

/// On a dense column-major A, and on lower triangles.
struct DenseCall {
  DenseRoutine routine;
  Index rows;
  Index cols;
  double* a;
  double* result;  ///< A A^T, nothing, tau, or R
};

void run(const Processor& processor, const DenseCall& call, const GemmOptions& options);

/// In columns, for a large matrix.
struct LuWidths {
  Index leaf;
  Index panel;
};

LuWidths lu_widths(const Processor& processor, ScalarType type);

}  // namespace lockstep::inspect
