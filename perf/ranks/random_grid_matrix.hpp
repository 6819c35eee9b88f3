#pragma once

#include <memory>
#include <vector>

#include "ranks/world.hpp"
#include "report/result.hpp"
#include "solvers/residual.hpp"

namespace lockstep::perf {

/// Random doubles from -1 to 1 on a grid. An entry depends only on the seed and on its place.
class RandomGridMatrix {
 public:
  RandomGridMatrix(const Device& device, const mpi::Grid& grid, const mpi::Layout& layout,
                   int seed);

  void reset();
  void spoil();

  [[nodiscard]] inspect::GridMatrix on_device() const;

  /// A whole vector, and a bound on the size of each entry.
  struct Column {
    std::vector<long double> values;
    std::vector<long double> sizes = std::vector<long double>(values.size(), 1);
  };

  /// M x and |M| sizes, by plain loops, for all ranks together.
  [[nodiscard]] Column times(const Column& x);

  [[nodiscard]] const mpi::Layout& layout() const { return layout_; }

 private:
  const Device& device_;
  const mpi::Grid& grid_;
  mpi::Layout layout_;
  int seed_;
  std::vector<Index> rows_;  ///< of the whole matrix, for this rank's own
  std::vector<Index> cols_;
  HostMatrix host_;
  std::shared_ptr<void> mirror_;
};

// All ranks call these together, and get the same result.

/// Of C = A B, by a random vector. The error is relative to |A||B|.
Verdict check_product(RandomGridMatrix& a, RandomGridMatrix& b, RandomGridMatrix& c);

/// Where `b` has become the solution. It resets both.
Residual residual_of(RandomGridMatrix& a, RandomGridMatrix& b);

}  // namespace lockstep::perf
