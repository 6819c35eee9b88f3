#pragma once

#include <functional>
#include <string>
#include <vector>

#include "workloads/workload.hpp"

namespace lockstep::perf {

/// Times a trial's variants in turns, and checks what each turn's timed runs have written.
/// `run` computes `output` in `mirror` and says how; `check` judges `output`.
std::vector<Result> race(const Trial& trial, HostMatrix& output, void* mirror,
                         const std::function<GemmInfo(const std::string& variant)>& run,
                         const std::function<Verdict(const GemmInfo&)>& check);

}  // namespace lockstep::perf
