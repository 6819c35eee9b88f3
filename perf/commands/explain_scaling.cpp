// lockstep explain, for a machine that is only described.

#include <algorithm>
#include <iostream>
#include <set>

#include "commands/commands.hpp"
#include "files/output_file.hpp"
#include "page/chart.hpp"
#include "scaling/forecast.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

using inspect::scaling::Cluster;
using inspect::scaling::Task;

std::vector<int> counts_for(const ExplainRequest& request, const Cluster& cluster,
                            Arrangement arrangement) {
  std::set<int> counts(request.gpus.begin(), request.gpus.end());
  if (counts.empty()) {
    for (int gpus = 1; gpus <= 4096; gpus *= 2) counts.insert(gpus);
    counts.insert(cluster.per_node);
  }
  if (arrangement == Arrangement::one_process) {
    counts.erase(counts.upper_bound(cluster.per_node), counts.end());
  }
  return {counts.begin(), counts.end()};
}

std::string size_of(const Task& task) {
  return formatted("{} x {}", dimensions(task.shape.m, task.shape.n), task.shape.k);
}

void print_forecast(const Cluster& cluster, const Task& task, Arrangement arrangement, int gpus) {
  const std::optional<Forecast> times = forecast(cluster, task, arrangement, gpus);
  const std::optional<Index> from = crossover(cluster, task, arrangement, gpus);
  const std::string wins = from ? formatted("n = {}", *from) : "no size that fits";
  if (!times) {
    std::cout << formatted("{:7}{:>36}  {:10}{}\n", gpus, "too large for both to fit", "", wins);
    return;
  }
  const double gain = times->gain();
  const char* const winner = gain >= 1.01 ? "strassen" : gain > 0.99 ? "tie" : "standard";
  std::cout << formatted("{:7}{:>11}{:>11}{:7}{:7.2f}  {:10}{}\n", gpus,
                         with_prefix(times->standard, "s"), with_prefix(times->strassen, "s"),
                         times->depth, gain, winner, wins);
}

/// The product that was asked for, two smaller ones and a larger one.
Chart chart_for(const char* title, const Cluster& cluster, const Task& asked,
                Arrangement arrangement, const std::vector<int>& counts) {
  Chart chart{title, {"GPUs"}, {"predicted speed of Strassen / standard", false}, {}, 1};
  for (const int gpus : counts) chart.x.marks[gpus] = std::to_string(gpus);
  for (const Index sixteenths : {1, 4, 16, 64}) {
    const auto scaled = [&](Index extent) { return ceil_div(extent * sixteenths, 16); };
    Task task = asked;
    task.shape = {scaled(asked.shape.m), scaled(asked.shape.n), scaled(asked.shape.k)};
    Series& curve = chart.series.emplace_back(Series{size_of(task)});
    for (const int gpus : counts) {
      if (const auto times = forecast(cluster, task, arrangement, gpus)) {
        curve.points.push_back({static_cast<double>(gpus), times->gain()});
      }
    }
  }
  return chart;
}

}  // namespace

void explain_scaling(const ExplainRequest& request, const DeviceProduct& product) {
  const Cluster cluster = cluster_of(request.cluster, product.type);
  if (request.plot) check_output(*request.plot);
  const Task task{{product.m, product.n, product.k}, product.type.bytes(), product.type.complex};
  const std::string heading = "PREDICTED by a model, not measured: " + request.workload +
                              " in floating point, on a machine like this\n" +
                              description_of(cluster);
  std::cout << heading << '\n';

  std::vector<Chart> charts;
  for (const Arrangement arrangement : {Arrangement::one_process, Arrangement::ranks}) {
    const std::vector<int> counts = counts_for(request, cluster, arrangement);
    if (counts.empty()) continue;
    const char* const title = arrangement == Arrangement::ranks
                                  ? "A rank for each GPU, matrices on the cards"
                                  : "One process, matrices in pinned host memory";
    std::cout << '\n'
              << title << ": predictions for " << size_of(task) << '\n'
              << "   GPUs   standard   Strassen  depth   gain  winner    Strassen wins from\n";
    for (const int gpus : counts) print_forecast(cluster, task, arrangement, gpus);
    if (request.plot) charts.push_back(chart_for(title, cluster, task, arrangement, counts));
  }
  if (request.plot) {
    write_output(*request.plot, [&](std::ostream& out) { write_svg(out, charts, heading); });
  }
}

}  // namespace lockstep::perf
