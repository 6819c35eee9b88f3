#pragma once

#include "commands/commands.hpp"
#include "report/result.hpp"
#include "support/signals.hpp"

namespace lockstep::perf {

/// The results of a comparison, on their way to its files. If a signal ends the run, those that are
/// finished get there all the same, marked as partial.
class CompareOutput {
 public:
  /// Only one of several ranks `writes`.
  CompareOutput(const CompareRequest& request, MachineFacts machine, bool writes);

  void add(const Comparison& comparison);
  void save_complete();

  /// Writes only the files that do not exist yet, as a failed run must not replace good results.
  void save_after_failure() noexcept;

 private:
  void save(bool replaces);

  const CompareRequest& request_;
  bool is_due_;
  Record record_;
  OnSignal on_signal_;
};

}  // namespace lockstep::perf
