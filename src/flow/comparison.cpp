#include <algorithm>
#include <cmath>
#include <cstddef>

#include <lockstep/flow/detail/comparison.hpp>

#include "core/formatted.hpp"

namespace lockstep::detail {
namespace {

bool same(long double a, long double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

}  // namespace

void Comparison::add(Method method, int output, Column values) {
  if (method == Method::branching) {
    expected_.push_back(std::move(values));
    return;
  }
  const auto [expected, found] = std::ranges::mismatch(expected_[output], values, same);
  if (found == values.end()) return;

  std::vector<std::int64_t> element(extents_.size());
  std::int64_t number = found - values.begin();
  for (std::size_t d = extents_.size(); d-- > 0; number /= extents_[d]) {
    element[d] = number % extents_[d];
  }
  if (first_ && first_->element <= element) return;

  const std::string message = formatted(
      "element ({}), output {}: {} gives {:.19g} but branching gives {:.19g}; does an arm change "
      "something outside itself?",
      joined(element, ", "), output + 1, name_of(method), *found, *expected);
  first_ = {element, output + 1, std::string(name_of(method)), message};
}

}  // namespace lockstep::detail
