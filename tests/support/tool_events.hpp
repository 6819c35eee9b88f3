#pragma once

// What a Kokkos Tools profiler is told.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <lockstep/core/detail/kokkos.hpp>

namespace lockstep::test {

struct ToolEvent {
  enum class Kind { kernel, region, region_end, allocation, fence };

  Kind kind;
  std::string label;
  std::uint32_t instance = 0;  ///< of a kernel or a fence
};

template <class Work>
std::vector<ToolEvent> events_during(const Work& work) {
  using enum ToolEvent::Kind;
  namespace tools = Kokkos::Tools::Experimental;
  static std::vector<ToolEvent> events;
  const auto on_kernel = [](const char* label, std::uint32_t instance, std::uint64_t* /*id*/) {
    events.push_back({kernel, label, instance});
  };
  const struct Listening {
    tools::EventSet before = tools::get_callbacks();
    ~Listening() { tools::set_callbacks(before); }
  } listening;

  events.clear();
  tools::set_begin_parallel_for_callback(on_kernel);
  tools::set_begin_parallel_reduce_callback(on_kernel);
  tools::set_begin_parallel_scan_callback(on_kernel);
  tools::set_push_region_callback([](const char* label) { events.push_back({region, label}); });
  tools::set_pop_region_callback([] { events.push_back({region_end, ""}); });
  tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* label, const void*,
                                       std::uint64_t) { events.push_back({allocation, label}); });
  tools::set_begin_fence_callback([](const char* label, std::uint32_t instance, std::uint64_t*) {
    const bool is_for_the_profiler = std::string_view(label).ends_with("Kokkos Profile Tool Fence");
    if (!is_for_the_profiler) events.push_back({fence, label, instance});
  });
  work();
  return events;
}

}  // namespace lockstep::test
