#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/workload.hpp"

namespace lockstep::perf {

/// How a variant got its result.
struct Means {
  std::string_view engine;
  int strassen_depth = 0;
  int moduli = 0;  ///< of residues, where the workload knows them
};

/// A card takes some tenths of a second to settle at its power limit.
inline constexpr double sustained_pace = 7;

/// All bits set is a NaN, so that nothing that an earlier variant wrote can pass for a result.
inline constexpr std::byte not_a_number_byte{0xFF};

/// Times a trial's variants in turns, and checks what each turn's timed runs have written.
/// `run` computes `output` in `mirror` and says how; `check` judges `output`. `pace` scales
/// the length of a turn, at whose beginning every byte of `output` is `start`.
std::vector<Result> race(const Trial& trial, HostMatrix& output, void* mirror,
                         const std::function<Means(const std::string& variant)>& run,
                         const std::function<Verdict(const Means&)>& check, double pace = 1,
                         std::byte start = not_a_number_byte);

}  // namespace lockstep::perf
