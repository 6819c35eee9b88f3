#include <cstddef>
#include <string>

#include <lockstep/core/error.hpp>
#include <lockstep/flow/detail/transform_checks.hpp>

namespace lockstep::detail {

void check_transform(std::string_view label, std::span<const Footprint> inputs,
                     std::span<const Footprint> outputs) {
  using std::to_string;
  const auto refuse = [&](const char* role, std::size_t position, const std::string& cause) {
    throw Error("lockstep::transform \"" + std::string(label) + "\": " + role + " " +
                to_string(position + 1) + " " + cause);
  };
  const Index size = inputs.front().rows;
  const auto check_each = [&](const char* role, std::span<const Footprint> views) {
    for (std::size_t v = 0; v < views.size(); ++v) {
      if (views[v].rows != size) {
        refuse(role, v,
               "has " + to_string(views[v].rows) + " elements; it must have " + to_string(size) +
                   ", like input 1");
      }
      if (size > 0 && views[v].data == nullptr) refuse(role, v, "has no memory");
    }
  };
  check_each("input", inputs);
  check_each("output", outputs);

  for (std::size_t o = 0; o < outputs.size(); ++o) {
    if (overlaps_itself(outputs[o])) refuse("output", o, "has stride 0; its elements must differ");
    for (std::size_t earlier = 0; earlier < o; ++earlier) {
      if (overlap(outputs[o], outputs[earlier])) {
        refuse("output", o,
               "shares elements with output " + to_string(earlier + 1) + "; they must be disjoint");
      }
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (size > 1 && outputs[o] != inputs[i] && overlap(outputs[o], inputs[i])) {
        refuse("output", o,
               "partly overlaps input " + to_string(i + 1) + "; they must be the same or disjoint");
      }
    }
  }
}

}  // namespace lockstep::detail
