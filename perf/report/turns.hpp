#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "report/result.hpp"

namespace lockstep::perf {

/// How a variant got its result.
struct ExecutionInfo {
  std::string_view engine;
  int strassen_depth = 0;
  int moduli = 0;  ///< of residues, where the workload knows them
};

struct TimingHooks {
  std::function<void(const std::string& variant)> before_turn = {};
  std::function<void()> before_run = {};  ///< not timed
  std::function<ExecutionInfo(const std::string& variant)> run;
  std::function<Verdict(const ExecutionInfo&)> check;  ///< of a turn's last run
  double pace = 1;                                     ///< scales the length of a turn
  double (*agree)(double seconds) = nullptr;           ///< between ranks
};

/// Times the variants in turns, and checks what each turn's timed runs have written.
std::vector<Result> take_turns(const std::vector<std::string>& variants, const TimingHooks& hooks,
                               const std::function<void(const std::string&)>& announce = {});

}  // namespace lockstep::perf
