#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <sstream>

#include <lockstep/compare/detail/entries.hpp>
#include <lockstep/core/error.hpp>
#include <lockstep/core/version.hpp>

#include "core/formatted.hpp"
#include "cpu/processor.hpp"
#include "files/output_file.hpp"
#include "gpu/runtime.hpp"
#include "report/json.hpp"
#include "report/table.hpp"
#include "report/transfers.hpp"
#include "report/turns.hpp"
#include "support/text.hpp"

namespace lockstep::detail {
namespace {

/// The median, as one huge value would lift a mean above every error.
long double typical_size(Comparison::Column values) {
  std::erase_if(values, [](long double value) { return value == 0 || !std::isfinite(value); });
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle, {}, [](long double value) { return std::abs(value); });
  return std::abs(*middle);
}

/// Strategies round differently, and a kernel may magnify that. So half the digits must agree.
void judge(const Entry::Output& got, const Entry::Output& expected, perf::Verdict& verdict) {
  const long double typical = typical_size(expected.values);
  for (std::size_t i = 0; i < got.values.size(); ++i) {
    const long double own = got.values[i];
    const long double right = expected.values[i];
    if (own == right || (std::isnan(own) && std::isnan(right))) continue;
    const auto error =
        static_cast<double>(std::abs(own - right) / std::max(std::abs(right), typical));
    verdict.add(error, error <= std::sqrt(got.epsilon));
  }
}

perf::DeviceInfo device_of(const Entry& entry) {
  const Queue& queue = entry.queue;
  if (queue.kind == Queue::Kind::host) {
    return {false, cpu::processor_name(), entry.kokkos_space, queue.threads};
  }
  const bool is_known = queue.kind == Queue::Kind::gpu && gpu::obstacle().empty();
  return {true, is_known ? gpu::processor_name(queue.device) : entry.kokkos_space,
          entry.kokkos_space};
}

/// A file describes one CPU and one GPU.
void note_device(const perf::DeviceInfo& device, perf::MachineFacts& machine) {
  for (const auto& [known, vendor] : machine.processors) {
    if (known.is_gpu != device.is_gpu) continue;
    if (known.name == device.name && known.kokkos_space == device.kokkos_space &&
        known.kokkos_threads == device.kokkos_threads) {
      return;
    }
    throw Error(
        formatted("lockstep::Report::compare: this report has results from another {} space "
                  "(Kokkos::{} on {}); use a Report for each",
                  device.kind(), known.kokkos_space, known.name));
  }
  machine.processors.push_back({device, ""});
  if (!device.is_gpu) machine.cpu_threads = cpu::available_threads();
}

/// Of the loop that has the fewest, or 0 if there is none.
double live_lanes_in(const Profile& profile) {
  double least = 0;
  for (const Profile::Site& site : profile.sites) {
    const double live = site.widths.front().live;
    if (site.is_loop && (least == 0 || live < least)) least = live;
  }
  return least;
}

std::vector<perf::Result> time_strategies(const Entry& entry) {
  static std::atomic<int> entries_so_far;
  const std::string label = formatted("Lockstep::Report {}", ++entries_so_far);
  entry.run(entry.variants.front(), label);
  const std::vector<Entry::Output> expected = entry.fetch_outputs();
  const std::string choice = entry.let_choose(label);

  const auto run = [&](const std::string& variant) {
    entry.run(variant, label);
    return perf::ExecutionInfo{entry.kokkos_space};
  };
  const auto check = [&](const perf::ExecutionInfo&) {
    const std::vector<Entry::Output> got = entry.fetch_outputs();
    perf::Verdict verdict;
    for (std::size_t o = 0; o < got.size(); ++o) judge(got[o], expected[o], verdict);
    return verdict;
  };
  std::vector<perf::Result> results = perf::take_turns(
      entry.variants, {.before_turn = [&](const std::string&) { entry.spoil_outputs(); },
                       .run = run,
                       .check = check,
                       .pace = 0.5});
  results.back().engine.append(", ").append(choice);
  return results;
}

}  // namespace

Entries::Entries(int kokkos_version) : record_(std::make_unique<perf::Record>()) {
  record_->machine.lockstep = version();
  record_->machine.kokkos = perf::dotted(kokkos_version);
}

Entries::~Entries() = default;

void Entries::add(const Entry& entry) {
  if (entry.elements == 0) {
    throw Error("lockstep::Report::compare: there are no elements, so there is nothing to time");
  }
  const perf::DeviceInfo device = device_of(entry);
  for (const perf::Comparison& earlier : record_->comparisons) {
    if (earlier.workload == entry.workload && earlier.input == entry.input &&
        earlier.device == device.kind() && earlier.size == entry.elements) {
      throw Error(
          formatted("lockstep::Report::compare: {} on {} is already there for this device and "
                    "size; give the input another name",
                    perf::excerpt(entry.workload), perf::excerpt(entry.input)));
    }
  }
  note_device(device, record_->machine);
  const perf::Cost cost{0, static_cast<double>(entry.input_bytes),
                        static_cast<double>(entry.output_bytes)};
  record_->comparisons.push_back({entry.workload, entry.input, device.kind(), entry.elements,
                                  static_cast<double>(entry.elements), "el", entry.variants.front(),
                                  time_strategies(entry), cost,
                                  perf::transfer_seconds(inspect::Processor(entry.queue), cost), "",
                                  live_lanes_in(entry.profile())});
}

bool Entries::ok() const {
  return std::ranges::all_of(record_->comparisons, [](const perf::Comparison& comparison) {
    return std::ranges::all_of(comparison.results,
                               [](const perf::Result& each) { return each.verdict.ok; });
  });
}

void Entries::save(const std::string& path) const {
  try {
    perf::check_output(path);
    perf::write_output(path, [&](std::ostream& out) { perf::write_json(out, *record_); });
  } catch (const std::exception& error) {
    throw Error(std::string("lockstep::Report::save: ") + error.what());
  }
}

void Entries::print(std::ostream& out) const {
  std::ostringstream text;  // so that neither stream's settings reach the other
  perf::print_machine(text, record_->machine);
  for (const perf::Comparison& comparison : record_->comparisons) {
    perf::print_comparison(text, comparison);
  }
  out << text.str();
}

}  // namespace lockstep::detail
