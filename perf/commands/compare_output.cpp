#include "commands/compare_output.hpp"

#include <exception>
#include <iostream>
#include <utility>

#include "files/output_file.hpp"
#include "page/page.hpp"
#include "report/json.hpp"
#include "support/text.hpp"

namespace lockstep::perf {

CompareOutput::CompareOutput(const CompareRequest& request, MachineFacts machine, bool writes)
    : request_(request),
      is_due_(writes),
      record_{.name = "", .machine = std::move(machine), .comparisons = {}, .is_partial = true},
      on_signal_([this] { save(true); }) {}

void CompareOutput::add(const Comparison& comparison) {
  const auto lock = OnSignal::postpone();
  record_.comparisons.push_back(comparison);
}

void CompareOutput::save_complete() {
  const auto lock = OnSignal::postpone();
  record_.is_partial = false;
  save(true);
}

void CompareOutput::save_after_failure() noexcept {
  try {
    const auto lock = OnSignal::postpone();
    save(false);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first failure is reported
  }
}

void CompareOutput::save(bool replaces) {
  if (!std::exchange(is_due_, false)) return;
  if (record_.comparisons.empty()) {
    if (replaces && (request_.json || request_.html)) {
      std::cerr << "lockstep: no result is finished, so no file is written\n";
    }
    return;
  }
  const auto write = [&](const std::optional<std::string>& path, const auto& content) {
    if (!path || (!replaces && would_replace(*path))) return;
    write_output(*path, content);
    if (record_.is_partial) {
      std::cerr << "lockstep: " << one_line(*path)
                << " has the results so far, marked as partial\n";
    }
  };
  write(request_.json, [&](std::ostream& out) { write_json(out, record_); });
  write(request_.html, [&](std::ostream& out) { write_page(out, {&record_, 1}); });
}

}  // namespace lockstep::perf
