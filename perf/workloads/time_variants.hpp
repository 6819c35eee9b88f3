#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "report/turns.hpp"
#include "workloads/workload.hpp"

namespace lockstep::perf {

/// A card takes some tenths of a second to settle at its power limit.
inline constexpr double sustained_pace = 7;

/// All bits set is a NaN, so that nothing that an earlier variant wrote can pass for a result.
inline constexpr std::byte not_a_number_byte{0xFF};

/// Has a setup's variants take turns.
std::vector<Result> time_variants(const Setup& setup, const TimingHooks& hooks);

/// Sets every byte of the device's mirror of `output`.
void spoil(const Device& device, HostMatrix& output, void* mirror,
           std::byte value = not_a_number_byte);

/// For a `run` that computes `output` in `mirror`, and a `check` that judges `output`. At the
/// beginning of a turn every byte is `start`.
std::vector<Result> time_variants(
    const Setup& setup, HostMatrix& output, void* mirror,
    const std::function<ExecutionInfo(const std::string& variant)>& run,
    const std::function<Verdict(const ExecutionInfo&)>& check, double pace = 1,
    std::byte start = not_a_number_byte);

/// A simulation runs a kernel thousands of times, so `auto` is timed once it has chosen.
void let_auto_choose(const Setup& setup, const std::string& label,
                     const std::function<void(const std::string& variant)>& run);

/// With that choice beside `auto`'s engine.
Comparison naming_choice(const std::string& label, Comparison comparison);

}  // namespace lockstep::perf
