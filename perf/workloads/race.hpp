#pragma once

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
};

/// Times a trial's variants in turns, and checks what each turn's timed runs have written.
/// `run` computes `output` in `mirror` and says how; `check` judges `output`. `pace` scales
/// the length of a turn.
std::vector<Result> race(const Trial& trial, HostMatrix& output, void* mirror,
                         const std::function<Means(const std::string& variant)>& run,
                         const std::function<Verdict(const Means&)>& check, double pace = 1);

}  // namespace lockstep::perf
