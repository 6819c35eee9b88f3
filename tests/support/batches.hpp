#pragma once

// Random batches of products, and the reference that their results are held to. The scalar type is
// a value here, so that this is compiled once.

#include <complex>
#include <functional>
#include <memory>
#include <random>
#include <string>

#include <lockstep/dense/detail/contract/batch.hpp>

#include "support/host_matrix.hpp"

namespace lockstep::test {

using detail::Index;

inline constexpr perf::ScalarType every_scalar_type[] = {
    {.single = true}, {}, {.single = true, .complex = true}, {.complex = true}};

/// A stack of matrices within a buffer. A shared matrix has a step of 0.
struct PlacedStack {
  Index offset;
  Index count;
  Index rows;
  Index cols;
  detail::batched::Steps steps;

  [[nodiscard]] Index at(Index matrix, Index i, Index j) const {
    return offset + matrix * steps.matrix + i * steps.row + j * steps.col;
  }
};

enum class StackLayouts : char {
  right,  ///< as in Kokkos, and on 16 bytes
  left,   ///< likewise
  any,    ///< each operand has its own order of axes, gaps and alignment
};

struct BatchedProblem {
  perf::HostMatrix buffer;  ///< NaN between the entries; it ends with one operand's last entry
  PlacedStack a, b, c;
  std::string trans_a;
  std::string trans_b;
  std::complex<double> alpha;
  std::complex<double> beta;

  /// Calls `run` on a copy of the buffer on the device under test, and returns that copy. On a CPU
  /// it ends at an inaccessible page. `run` waits for its work.
  [[nodiscard]] perf::HostMatrix solve(const std::function<void(void* buffer)>& run) const;

  /// What is wrong with a buffer after the call, or nothing. C must keep the bound of
  /// docs/guides/batched.md, against the triple loop in long double. Outside C no bit may change.
  [[nodiscard]] std::string fault(perf::HostMatrix result) const;
};

/// Weights and sharing are random, and so are the operations unless `ops` has their two letters.
/// What a weight of zero says is not to be read holds NaN.
BatchedProblem random_batch(std::mt19937_64& random, perf::ScalarType type,
                            detail::batched::Extents extents, StackLayouts layouts,
                            std::string ops = "");

/// Zeros that take up memory only where they are written, and that end at an inaccessible page.
std::shared_ptr<void> guarded_memory(std::size_t bytes);

}  // namespace lockstep::test
