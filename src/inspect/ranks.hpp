#pragma once

// The distributed routines in double precision on the tuned back ends, for memory that is in no
// View. All ranks make each call together.

#include <memory>

#include <lockstep/dense/gemm_options.hpp>
#include <lockstep/mpi/grid.hpp>

#include "inspect/processor.hpp"

namespace lockstep::inspect {

using detail::mpi::communicator_of;

/// A rank's part of a matrix, dense and column-major.
struct LocalMatrix {
  double* data;
  Index rows;
  Index cols;
};

using GridMatrix = mpi::Distributed<LocalMatrix>;

/// C = A B
GemmInfo gemm(const Processor& processor, const mpi::Grid& grid, const GridMatrix& a,
              const GridMatrix& b, const GridMatrix& c, const GemmOptions& options);

void getrf(const Processor& processor, const mpi::Grid& grid, const GridMatrix& a,
           std::span<int> pivots, const GemmOptions& options);
void getrs(const Processor& processor, const mpi::Grid& grid, const GridMatrix& a,
           std::span<const int> pivots, const GridMatrix& b);
void gesv(const Processor& processor, const mpi::Grid& grid, const GridMatrix& a,
          std::span<int> pivots, const GridMatrix& b);

/// The three kinds of step of a distributed product, one at a time, so that they can be timed.
/// Each is queued until wait().
class ProductSteps {
 public:
  /// For messages of up to `most_entries`.
  ProductSteps(const Processor& processor, const mpi::Grid& grid, Index most_entries);
  ProductSteps(const ProductSteps&) = delete;
  ProductSteps& operator=(const ProductSteps&) = delete;
  ~ProductSteps();

  /// C -= A B, by the standard product.
  void subtract(const LocalMatrix& c, const LocalMatrix& a, const LocalMatrix& b);
  void copy(const LocalMatrix& to, const LocalMatrix& from);
  /// Sends `from` to other ranks and receives `to`, in as many messages as a step has, because the
  /// staging of one overlaps the transfer of another.
  void exchange(const LocalMatrix& to, const LocalMatrix& from);
  void wait();
  /// Throws on all ranks if a step has failed on one.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lockstep::inspect
