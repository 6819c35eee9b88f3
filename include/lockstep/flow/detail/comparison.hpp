#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <lockstep/flow/detail/method.hpp>
#include <lockstep/flow/difference.hpp>

namespace lockstep::detail {

/// Compares the strategies' outputs with those of `branching`, which must come first.
class Comparison {
 public:
  /// In row-major order. A long double holds every float and double, and on x86 every integer.
  using Column = std::vector<long double>;

  explicit Comparison(std::vector<std::int64_t> extents) : extents_(std::move(extents)) {}

  void add(Method method, int output, Column values);

  [[nodiscard]] std::optional<Difference> first_difference() const { return first_; }

 private:
  std::vector<std::int64_t> extents_;
  std::vector<Column> expected_;
  std::optional<Difference> first_;
};

}  // namespace lockstep::detail
