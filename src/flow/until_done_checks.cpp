#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include <lockstep/flow/detail/uneven/checks.hpp>

#include "core/formatted.hpp"

namespace lockstep {
namespace {

std::string until_done_call(std::string_view label) {
  return "lockstep::run_until_done(\"" + std::string(label) + "\"): ";
}

/// It leaves each element once, in ascending order. Descendants have their ancestor's number.
std::string describe_unfinished(std::int64_t most_steps, std::int64_t count,
                                std::vector<std::int64_t>& elements) {
  constexpr std::int64_t most_named = 8;
  std::ranges::sort(elements);
  elements.erase(std::ranges::unique(elements).begin(), elements.end());
  const std::int64_t named = std::min(std::ssize(elements), most_named);
  std::string text = detail::formatted("element{} {}", named == 1 ? "" : "s",
                                       detail::joined(std::span(elements).first(named), ", "));
  if (count > named) text += detail::formatted(" and {} more", count - named);
  return detail::formatted("{} {} not done after most_steps = {}; all others have been finished",
                           text, count == 1 ? "was" : "were", most_steps);
}

}  // namespace

UnfinishedElements::UnfinishedElements(std::string_view label, std::int64_t most_steps,
                                       std::int64_t count, std::vector<std::int64_t> elements)
    : Error(until_done_call(label) + describe_unfinished(most_steps, count, elements)),
      count_(count),
      elements_(std::move(elements)) {}

void detail::check_until_done(std::string_view label, const Queue& queue, Index count,
                              const UntilDoneOptions& options, std::size_t spawned_bytes) {
  constexpr Index most = Index{1} << 60;
  const auto require = [&](const char* name, Index value, Index low, Index high, const char* why) {
    if (value >= low && value <= high) return;
    throw Error(detail::formatted("{}{} is {}; {}it must be from {} to {}", until_done_call(label),
                                  name, value, why, low, high));
  };
  require("count", count, 0, most, "");
  require("most_steps", options.most_steps, 1, UntilDoneOptions::unlimited, "");
  if (spawned_bytes > 0) {
    require("capacity", options.capacity, 1, most / static_cast<Index>(spawned_bytes),
            "as step takes a Spawner, ");
  }
  if (spawned_bytes > 0 || options.most_steps != UntilDoneOptions::unlimited) {
    refuse_capture(queue, "run_until_done with a Spawner or most_steps");
  }
}

void detail::refuse_spawned(std::string_view label, Index generation, Index spawned,
                            Index capacity) {
  throw Error(detail::formatted(
      "{}generation {} spawned {} elements, but capacity is {}; none of those has run",
      until_done_call(label), generation, spawned, capacity));
}

}  // namespace lockstep
