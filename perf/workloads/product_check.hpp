#pragma once

#include <complex>
#include <vector>

#include "report/result.hpp"
#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// Judges claims that C = A * B for random operands, in O(n^2) time and in long double.
///
/// Up to 64 x 64 entries (fewer if their sums are long), the corners among them, are compared with
/// their exact sums; `error` is the worst of those, relative to the same entry of |A||B|. All the
/// others are covered by comparing C x with A (B x), for a vector x of random weights.
class ProductCheck {
 public:
  /// An operation is 'N' or 'T'.
  ProductCheck(const HostMatrix& a, const HostMatrix& b, char op_a = 'N', char op_b = 'N');

  /// C is to be the sum of `repeats` such products.
  [[nodiscard]] Verdict operator()(const HostMatrix& c, int strassen_depth, int repeats = 1) const;

 private:
  using Wide = std::complex<long double>;

  struct Sample {
    Index row;
    Index col;
    Wide value;
    double magnitude;  ///< of |A||B|
  };

  double unit_roundoff_;
  double depth_ = 0;  ///< the inner dimension
  std::vector<Sample> samples_;
  double largest_magnitude_ = 0;
  std::vector<Wide> weights_;
  std::vector<Wide> projection_;  ///< A (B x)
};

}  // namespace lockstep::perf
