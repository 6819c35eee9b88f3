#pragma once

#include <map>
#include <string>
#include <vector>

#include "page/chart.hpp"

namespace lockstep::perf {

/// An axis that is fitted to its values.
class Scale {
 public:
  Scale(const Axis& axis, std::vector<double> values);

  [[nodiscard]] bool shows(double value) const;

  /// From 0 at one end to 1 at the other.
  [[nodiscard]] double share(double value) const { return (spread(value) - low_) / (high_ - low_); }

  [[nodiscard]] const std::map<double, std::string>& marks() const { return marks_; }

 private:
  [[nodiscard]] double spread(double value) const;
  void mark_round_numbers(const std::string& unit);

  bool is_logarithmic_;
  std::map<double, std::string> marks_;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace lockstep::perf
