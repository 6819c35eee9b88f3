#pragma once

#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace lockstep::perf {

/// Strassen's gain against the number of GPUs, for one size.
struct Curve {
  std::string label;
  std::vector<std::pair<int, double>> points;
};

struct Chart {
  std::string title;
  std::vector<int> gpus;  ///< ascending
  std::vector<Curve> curves;
};

/// An SVG of the charts side by side, under the lines of `heading`. All have the same curves.
void write_plot(std::ostream& out, const std::string& heading, const std::vector<Chart>& charts);

}  // namespace lockstep::perf
