#pragma once

#include <vector>

#include "report/result.hpp"
#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// A * B in double-double arithmetic, which takes O(n^3) time, to judge every entry of a claim by.
class ExactProduct {
 public:
  ExactProduct(const HostMatrix& a, const HostMatrix& b);

  /// The error is the worst entry's, relative to that of |A||B|. It is ok within the bound of a
  /// standard product.
  [[nodiscard]] Verdict operator()(const HostMatrix& c) const;

 private:
  /// Keeps the rounding error of each product and each addition.
  struct Sum {
    double high = 0;
    double low = 0;

    void add(double x, double y);
    [[nodiscard]] double miss_of(double claim) const { return claim - high - low; }
  };
  struct Entry {
    Sum re;
    Sum im;
    double magnitude = 0;
  };

  double bound_;
  int exponent_ = 0;  ///< entries are divided by 2 to this power, so no low part underflows
  std::vector<Entry> entries_;
};

}  // namespace lockstep::perf
