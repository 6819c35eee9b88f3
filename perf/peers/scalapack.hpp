#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inspect/ranks.hpp"
#include "peers/peer.hpp"
#include "support/shared_library.hpp"

namespace lockstep::perf {

/// ScaLAPACK on one grid, for square column-major matrices. All ranks make each call together.
class Scalapack {
 public:
  using Matrix = inspect::GridMatrix;

  /// On `blas`, in place of the one that it was linked with. Null unless every rank has both.
  static std::unique_ptr<Scalapack> load(const std::optional<Peer>& blas, const mpi::Grid& grid);

  Scalapack(SharedLibrary library, const std::string& blas, const mpi::Grid& grid);
  Scalapack(const Scalapack&) = delete;
  Scalapack& operator=(const Scalapack&) = delete;
  ~Scalapack();

  [[nodiscard]] const std::string& name() const { return name_; }

  void multiply(const Matrix& a, const Matrix& b, const Matrix& c) const;
  void factor(const Matrix& a);
  void solve_factored(const Matrix& a, const Matrix& b) const;

 private:
  /// Fortran takes all by address.
  template <class... Arguments>
  void call(const char* routine, Arguments... arguments) const {
    library_.find<void(Arguments...)>(routine)(arguments...);
  }

  SharedLibrary library_;
  std::string name_;
  int context_;
  std::vector<int> pivots_;
};

}  // namespace lockstep::perf
