#include "page/gains.hpp"

#include <algorithm>
#include <cmath>

#include "inspect/advice.hpp"
#include "page/findings.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

/// The first of these variants that ran, or null if that was wrong.
const Result* first_of(const Comparison* comparison, std::initializer_list<const char*> variants) {
  if (comparison == nullptr) return nullptr;
  for (const char* variant : variants) {
    if (std::ranges::count(comparison->results, variant, &Result::variant) > 0) {
      return comparison->find(variant);
    }
  }
  return nullptr;
}

/// With matrices on the host, `vendor` has a head start. A plain loop gets its better schedule.
const Result* baseline_of(const Comparison* comparison) {
  const Result* const usual = first_of(comparison, {"plain", "vendor-host", "vendor", "branching"});
  const Result* const dynamic = first_of(comparison, {"dynamic"});
  const bool is_faster =
      usual != nullptr && dynamic != nullptr && dynamic->seconds.median < usual->seconds.median;
  return is_faster ? dynamic : usual;
}

/// A user's plain loop has only a Balancer to offer.
std::optional<Gain> gain_of(const Comparison* comparison) {
  const Result* const baseline = baseline_of(comparison);
  const Result* const ours = first_of(comparison, {"auto", "balanced"});
  if (baseline == nullptr || ours == nullptr) return std::nullopt;
  return Gain(ours->seconds, baseline->seconds);
}

struct GainRow {
  const Topic* topic;
  const Comparison* any;
  double greatest;
};

std::vector<GainRow> gain_rows(const std::vector<Topic>& topics) {
  std::map<std::string, const Topic*> shown;
  for (const Topic& topic : topics) {
    if (topic.input == "physical") shown[topic.workload] = &topic;
    if (topic.is_headline) shown.try_emplace(topic.workload, &topic);
  }
  std::vector<GainRow> rows;
  for (const auto& [workload, topic] : shown) {
    GainRow row{topic, nullptr, 0};
    for (const std::string& device : device_kinds) {
      const auto gain = gain_of(topic->largest(device));
      if (gain && gain->ratio > row.greatest) row = {topic, topic->largest(device), gain->ratio};
    }
    if (row.any != nullptr) rows.push_back(row);
  }
  std::ranges::stable_sort(rows, std::greater(), &GainRow::greatest);
  return rows;
}

void write_bar(std::ostream& out, const std::optional<Gain>& gain, double full_width) {
  const auto length = [&](double ratio) {
    return with_decimals(100 * std::min(ratio / full_width, 1.0), 1) + "%";
  };
  out << "<td class='plot'><div>";
  if (gain) {
    out << "<b class='"
        << (gain->is_tie   ? "tie"
            : gain->wins() ? "win"
                           : "loss")
        << "' style='width: " << length(gain->ratio)
        << "'></b><span style='left: " << length(std::max(gain->ratio, 1.0)) << "'>"
        << as_ratio(gain->ratio) << "×</span>";
  }
  out << "<u style='left: " << length(1) << "'></u></div></td>";
}

}  // namespace

void write_gains(std::ostream& out, const Record& record) {
  const std::vector<Topic> topics = topics_of(record);
  const std::vector<GainRow> rows = gain_rows(topics);
  if (rows.empty()) return;
  // One outlier must not flatten the other bars.
  const double full_width = std::clamp(rows.front().greatest, 2.0, 8.0);

  std::vector<std::string> devices = device_kinds;
  std::erase_if(devices, [&](const std::string& device) { return !record.has(device); });
  out << "<table class='gains'>\n<tr><th></th>";
  for (const std::string& device : devices) out << "<th>On " << the(device) << "</th>";
  out << "</tr>\n";
  for (const auto& [topic, any, greatest] : rows) {
    out << "<tr><td title='" << escaped(topic->input) << "'>" << escaped(topic->workload);
    const std::string& rival = baseline_of(any)->variant;
    if (rival != "plain" && rival != "dynamic") out << " <i>against " << rival << "</i>";
    out << "</td>";
    for (const std::string& device : devices) {
      write_bar(out, gain_of(topic->largest(device)), full_width);
    }
    out << "</tr>\n";
  }
  out << "</table>\n";
}

void write_idle_lanes(std::ostream& out, const Record& record) {
  std::string rows;
  for (const Topic& topic : topics_of(record)) {
    const Comparison* const comparison = topic.largest(topic.gpu.empty() ? "cpu" : "gpu");
    const double live = comparison->live_lanes;
    if (live <= 0 || live > 1) continue;
    const Result* const winner = comparison->winner();
    const Result* const baseline = baseline_of(comparison);
    std::string fastest;
    if (winner != nullptr && baseline != nullptr) {
      fastest = formatted("{}, {}× on {}", escaped(winner->variant),
                          as_ratio(Gain(winner->seconds, baseline->seconds).ratio),
                          the(comparison->device));
    }
    rows += formatted("<tr><td>{}</td><td>{}%</td><td>{}×</td><td>{}</td><td>{}</td></tr>\n",
                      escaped(topic.name()), with_decimals(100 * live, 0), as_ratio(1 / live),
                      fastest, inspect::way_for_loop(live));
  }
  if (rows.empty()) return;
  out << "<table>\n<tr><th>Workload</th><th>Live lanes</th><th>Gain that they allow</th>"
         "<th>Fastest</th><th>Advice</th></tr>\n"
      << rows << "</table>\n";
}

}  // namespace lockstep::perf
