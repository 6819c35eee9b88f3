#include <algorithm>
#include <string>
#include <utility>

#include <lockstep/flow/detail/uneven/checks.hpp>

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
  std::string text = named == 1 ? "element " : "elements ";
  for (std::int64_t n = 0; n < named; ++n) {
    text += (n > 0 ? ", " : "") + std::to_string(elements[n]);
  }
  if (count > named) text += " and " + std::to_string(count - named) + " more";
  return text + (count == 1 ? " was" : " were") +
         " not done after most_steps = " + std::to_string(most_steps) +
         "; all others have been finished";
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
    throw Error(until_done_call(label) + name + " is " + std::to_string(value) + "; " + why +
                "it must be from " + std::to_string(low) + " to " + std::to_string(high));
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
  throw Error(until_done_call(label) + "generation " + std::to_string(generation) + " spawned " +
              std::to_string(spawned) + " elements, but capacity is " + std::to_string(capacity) +
              "; none of those has run");
}

}  // namespace lockstep
