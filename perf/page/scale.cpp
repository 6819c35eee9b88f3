#include "page/scale.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace lockstep::perf {

/// Such as "200 ms", "0.5" or "1e-09".
static std::string round_number(double value, const std::string& unit) {
  if (unit.empty()) return formatted("{:g}", value);
  const std::string full = with_prefix(value, unit);
  return formatted("{:g}{}", std::stod(full), full.substr(full.find(' ')));
}

Scale::Scale(const Axis& axis, std::vector<double> values)
    : is_logarithmic_(axis.is_logarithmic), marks_(axis.marks) {
  for (const auto& [value, label] : marks_) values.push_back(value);
  std::erase_if(values, [&](double value) { return !shows(value); });
  if (values.empty()) values.push_back(1);
  const auto [least, most] = std::ranges::minmax(values);
  const double margin = std::max(spread(most) - spread(least), is_logarithmic_ ? 1 : 0.1) / 16;
  low_ = spread(least) - margin;
  high_ = spread(most) + margin;
  if (marks_.empty()) mark_round_numbers(axis.unit);
}

bool Scale::shows(double value) const {
  return std::abs(value) < 1e100 && (!is_logarithmic_ || value > 1e-100);
}

double Scale::spread(double value) const { return is_logarithmic_ ? std::log10(value) : value; }

void Scale::mark_round_numbers(const std::string& unit) {
  const auto mark = [&](double value) {
    if (share(value) >= 0 && share(value) <= 1) marks_[value] = round_number(value, unit);
  };
  if (is_logarithmic_ && high_ - low_ > 0.7) {
    const int stride = static_cast<int>((high_ - low_) / 7) + 1;
    for (auto power = static_cast<int>(std::floor(low_)); power < high_; power += stride) {
      for (const double digit : {1, 2, 5}) {
        if (digit == 1 || high_ - low_ < 2.2) mark(digit * std::pow(10, power));
      }
    }
    return;
  }
  const double first = is_logarithmic_ ? std::pow(10, low_) : low_;
  const double length = (is_logarithmic_ ? std::pow(10, high_) : high_) - first;
  double step = std::pow(10, std::floor(std::log10(length / 6)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= length / step > 6 ? factor : 1;
  for (int i = 0; i <= 6; ++i) mark((std::ceil(first / step) + i) * step + 0.0);
}

}  // namespace lockstep::perf
