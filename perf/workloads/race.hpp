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

struct Rules {
  std::function<void(const std::string& variant)> before_turn = {};
  std::function<void()> before_run = {};  ///< not timed
  std::function<Means(const std::string& variant)> run;
  std::function<Verdict(const Means&)> check;  ///< of a turn's last run
  double pace = 1;                             ///< scales the length of a turn
  double (*agree)(double seconds) = nullptr;   ///< between ranks
};

/// Times a trial's variants in turns, and checks what each turn's timed runs have written.
std::vector<Result> race(const Trial& trial, const Rules& rules);

/// Sets every byte of the device's mirror of `output`.
void spoil(const Device& device, HostMatrix& output, void* mirror,
           std::byte value = not_a_number_byte);

/// For a `run` that computes `output` in `mirror`, and a `check` that judges `output`. At the
/// beginning of a turn every byte is `start`.
std::vector<Result> race(const Trial& trial, HostMatrix& output, void* mirror,
                         const std::function<Means(const std::string& variant)>& run,
                         const std::function<Verdict(const Means&)>& check, double pace = 1,
                         std::byte start = not_a_number_byte);

}  // namespace lockstep::perf
