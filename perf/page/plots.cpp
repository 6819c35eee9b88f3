#include "page/plots.hpp"

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using Style = Series::Style;

/// Sizes are often powers of two, which round numbers would not show.
void mark_size(Axis& axis, Index size) {
  const auto value = static_cast<double>(size);
  const std::string digits = std::to_string(size);
  const bool is_short = size < 100'000 || size % 100'000 != 0;
  axis.marks[value] =
      is_short ? digits : with_decimals(value / 1e6, size % 1'000'000 == 0 ? 0 : 1) + " M";
}

/// By the percentage of elements that are out of order.
using Disorder = std::map<int, const Comparison*>;

Chart divergence_chart(const std::string& title, const Disorder& comparisons) {
  Chart chart{title, {"elements out of order", false}, {"time for a million elements", true, "s"}};
  for (const std::string variant : {"branching", "flattened", "skipping", "regrouped", "auto"}) {
    const bool may_cover_another = variant == "skipping" || variant == "auto";
    Series series{variant, {}, may_cover_another ? Style::dashes : Style::line};
    double step = 0;
    for (const auto& [percent, comparison] : comparisons) {
      chart.x.marks[++step] = formatted("{}%", percent);
      if (const Result* const result = comparison->find(variant)) {
        series.points.push_back(
            {step, 1e6 * result->seconds.median / static_cast<double>(comparison->size)});
      }
    }
    if (!series.points.empty()) chart.series.push_back(series);
  }
  return chart;
}

double bytes_of(const Comparison& comparison) {
  return comparison.cost.input_bytes + comparison.cost.output_bytes;
}

/// Of the largest copy, which is the least likely to fit in a cache.
double copy_bandwidth(const std::vector<const Comparison*>& comparisons) {
  const Comparison* largest = nullptr;
  for (const Comparison* comparison : comparisons) {
    if (comparison->find("copy") == nullptr) continue;
    if (largest == nullptr || bytes_of(*comparison) > bytes_of(*largest)) largest = comparison;
  }
  return largest != nullptr ? bytes_of(*largest) / largest->find("copy")->seconds.median : 0;
}

/// Of the variants that do every operation of the standard product.
double peak_flops(const std::vector<const Comparison*>& comparisons, const std::string& product) {
  double peak = 0;
  for (const Comparison* comparison : comparisons) {
    for (const char* variant : {"tiled", "vendor"}) {
      const Result* const result =
          comparison->workload == product ? comparison->find(variant) : nullptr;
      if (result != nullptr) peak = std::max(peak, comparison->work / result->seconds.median);
    }
  }
  return peak;
}

std::vector<const Comparison*> headlines_on(const std::vector<Topic>& topics,
                                            const std::string& device) {
  std::vector<const Comparison*> comparisons;
  for (const Topic& topic : topics) {
    if (topic.is_headline && topic.largest(device) != nullptr) {
      comparisons.push_back(topic.largest(device));
    }
  }
  return comparisons;
}

}  // namespace

std::vector<Chart> divergence_charts(const std::vector<Topic>& topics) {
  std::vector<Chart> charts;
  for (const std::string& device : device_kinds) {
    std::map<std::string, Disorder> in_steps;
    std::map<std::string, Disorder> at_both_ends;
    for (const Topic& topic : topics) {
      const Comparison* const comparison = topic.largest(device);
      if (comparison == nullptr || comparison->find("branching") == nullptr) continue;
      if (const auto percent = percent_of_strays(topic.input)) {
        in_steps[topic.workload][*percent] = comparison;
      }
      if (topic.input == "sorted") at_both_ends[topic.workload][0] = comparison;
      if (topic.input == "shuffled") at_both_ends[topic.workload][100] = comparison;
    }
    if (at_both_ends.contains("like-arms")) {
      std::erase_if(at_both_ends, [](const auto& each) { return !each.first.ends_with("-arms"); });
    }
    for (const auto& [workload, comparisons] : in_steps.empty() ? at_both_ends : in_steps) {
      if (comparisons.size() > 1) {
        charts.push_back(divergence_chart(workload + " on " + the(device), comparisons));
      }
    }
  }
  return charts;
}

std::vector<Chart> roofline_charts(const std::vector<Topic>& topics) {
  std::vector<Chart> charts;
  for (const std::string& device : device_kinds) {
    const std::vector<const Comparison*> comparisons = headlines_on(topics, device);
    Series dots{"each workload's best form", {}, Style::dots};
    for (const Comparison* comparison : comparisons) {
      const auto seconds = best_time(comparison);
      const double flops = comparison->cost.flops;
      if (!seconds || flops < 1 || bytes_of(*comparison) < 1) continue;
      dots.points.push_back(
          {flops / bytes_of(*comparison), flops / seconds->median, comparison->workload});
    }
    const double bandwidth = copy_bandwidth(comparisons);
    if (dots.points.empty() || bandwidth == 0) continue;

    const auto [least, most] = std::ranges::minmax(dots.points, {}, &Series::Point::x);
    Chart chart{
        "Roofline of " + the(device) + ", whose copy moves " + with_prefix(bandwidth, "B/s"),
        {"flops for each byte of input and output"},
        {"rate", true, "flop/s"}};
    for (const auto& [product, precision] :
         {std::pair("sgemm", "single"), std::pair("dgemm", "double")}) {
      const double peak = peak_flops(comparisons, product);
      if (peak == 0) continue;
      const double ridge = peak / bandwidth;
      const double first = std::min(least.x, ridge) / 2;
      chart.series.push_back(
          {precision + (": " + with_prefix(peak, "flop/s")),
           {{first, first * bandwidth}, {ridge, peak}, {std::max(most.x, ridge) * 2, peak}},
           Style::dashes});
    }
    chart.series.push_back(dots);
    if (chart.series.size() > 1) charts.push_back(chart);
  }
  return charts;
}

std::vector<Chart> crossover_charts(const std::vector<Topic>& topics) {
  std::vector<Chart> charts;
  for (const Topic& topic : topics) {
    if (std::max(topic.cpu.size(), topic.gpu.size()) < 2) continue;
    Chart& chart =
        charts.emplace_back(Chart{topic.name(), {"size"}, {"time of the best form", true, "s"}});
    const auto add = [&](const char* label, const Topic::BySize& comparisons, bool with_transfers) {
      Series series{label};
      for (const auto& [size, comparison] : comparisons) {
        mark_size(chart.x, size);
        if (const auto seconds = best_time(comparison, with_transfers)) {
          series.points.push_back({static_cast<double>(size), seconds->median});
        }
      }
      if (!series.points.empty()) chart.series.push_back(series);
    };
    add("CPU", topic.cpu, false);
    add("GPU", topic.gpu, false);
    add("GPU with transfers", topic.gpu, true);
  }
  return charts;
}

std::vector<Chart> strassen_charts(const std::vector<Topic>& topics) {
  std::vector<Chart> charts;
  for (const std::string& device : device_kinds) {
    Chart chart{
        "Strassen on " + the(device), {"n"}, {"speed of Strassen / standard", false}, {}, 1};
    for (const Topic& topic : topics) {
      Series series{topic.name()};
      for (const auto& [size, gain] : strassen_gains(topic.on(device))) {
        mark_size(chart.x, size);
        series.points.push_back({static_cast<double>(size), gain.ratio});
      }
      if (!series.points.empty()) chart.series.push_back(series);
    }
    if (!chart.series.empty()) charts.push_back(chart);
  }
  return charts;
}

std::vector<Chart> error_charts(const std::vector<Topic>& topics) {
  std::vector<Chart> charts;
  for (const std::string& device : device_kinds) {
    for (const Comparison* comparison : headlines_on(topics, device)) {
      const std::string& name = comparison->workload;
      const bool is_real_product = name.starts_with("sgemm") || name.starts_with("dgemm");
      if (!is_real_product || comparison->work == 0) continue;
      Series dots{formatted("n = {}, {}", comparison->size, comparison->input), {}, Style::dots};
      for (const Result& result : comparison->results) {
        if (!result.competes()) continue;
        constexpr double floor = 1e-18;  // a logarithmic axis has no 0
        const double error = result.verdict.error;
        dots.points.push_back({comparison->work / result.seconds.median, std::max(error, floor),
                               error == 0 ? result.variant + " (exact)" : result.variant});
      }
      charts.push_back({name + " on " + the(device), {"rate", false, "flop/s"}, {"error"}, {dots}});
    }
  }
  return charts;
}

std::vector<Chart> work_precision_charts(const std::vector<Topic>& topics) {
  std::vector<Chart> charts;
  for (const std::string& device : device_kinds) {
    std::map<std::string, std::map<std::string, Series>> by_workload;
    for (const Topic& topic : topics) {
      const Comparison* const comparison = topic.largest(device);
      if (comparison == nullptr || !topic.workload.starts_with("ode-") || comparison->work == 0) {
        continue;
      }
      for (const Result& result : comparison->results) {
        if (!result.competes()) continue;
        Series& series = by_workload[topic.workload]
                             .try_emplace(result.variant, Series{result.variant})
                             .first->second;
        series.points.push_back({result.verdict.error, result.seconds.median / comparison->work});
      }
    }
    for (auto& [workload, variants] : by_workload) {
      Chart chart{
          workload + " on " + the(device), {"achieved error"}, {"time for a cell", true, "s"}};
      for (auto& [variant, series] : variants) {
        std::ranges::sort(series.points, {}, &Series::Point::x);
        chart.series.push_back(series);
      }
      charts.push_back(chart);
    }
  }
  return charts;
}

}  // namespace lockstep::perf
