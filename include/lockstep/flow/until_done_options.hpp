#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include <lockstep/core/error.hpp>

namespace lockstep {

struct UntilDoneOptions {
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  /// For each element. A spawned one goes on from its parent's count.
  std::int64_t most_steps = unlimited;

  /// How many elements one generation may spawn.
  std::int64_t capacity = 0;
};

/// Some elements were not done after `most_steps`. All others have been finished.
class UnfinishedElements : public Error {
 public:
  static constexpr std::int64_t most_listed = 1024;

  UnfinishedElements(std::string_view label, std::int64_t most_steps, std::int64_t count,
                     std::vector<std::int64_t> elements);

  /// With the spawned ones.
  [[nodiscard]] std::int64_t count() const { return count_; }

  /// The distinct numbers of up to `most_listed` of them, in ascending order.
  [[nodiscard]] const std::vector<std::int64_t>& elements() const { return elements_; }

 private:
  std::int64_t count_;
  std::vector<std::int64_t> elements_;
};

}  // namespace lockstep
