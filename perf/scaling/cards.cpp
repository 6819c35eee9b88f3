#include "scaling/cards.hpp"

#include <algorithm>

#include "support/input_error.hpp"
#include "support/text.hpp"

namespace lockstep::perf {
namespace {

/// Sustained rates, in the units of the flags. docs/design/scaling.md says where they come from.
struct Card {
  const char* name;
  double single_tflops;
  double double_tflops;
  double memory_gb;
  double memory_gbs;
  double link_gbs;
  int per_link;
  double host_gbs;
  double network_gbs;
};

constexpr Card cards[] = {{"k20x", 2.95, 1.18, 6, 175, 6, 2, 24, 6},
                          {"k40", 3.22, 1.29, 12, 202, 12, 2, 24, 6},
                          {"k80", 2.10, 0.84, 12, 168, 12, 4, 24, 6},
                          {"h100", 49.6, 57.5, 80, 2900, 50, 1, 200, 200}};

}  // namespace

inspect::scaling::Cluster cluster_of(const ClusterRequest& request, ScalarType type) {
  const Card* const card = std::ranges::find(cards, lower_case(request.card), &Card::name);
  if (card == std::end(cards)) {
    std::string message = "unknown card " + excerpt(request.card) + "; choose from:";
    for (const Card& each : cards) message.append(" ").append(each.name);
    throw InputError(message + ", and change its figures with the other flags");
  }
  return {.flops = 1e12 *
                   request.tflops.value_or(type.single ? card->single_tflops : card->double_tflops),
          .memory_bandwidth = 1e9 * request.memory_gbs.value_or(card->memory_gbs),
          .memory = 1e9 * request.memory_gb.value_or(card->memory_gb),
          .link_bandwidth = 1e9 * request.link_gbs.value_or(card->link_gbs),
          .per_link = request.per_link > 0 ? request.per_link : card->per_link,
          .per_node = request.per_node,
          .host_bandwidth = 1e9 * request.host_gbs.value_or(card->host_gbs),
          .network_bandwidth = 1e9 * request.network_gbs.value_or(card->network_gbs),
          .network_latency = 1e-6 * request.latency_us.value_or(2),
          .stages = !request.is_gpu_aware};
}

std::string description_of(const inspect::scaling::Cluster& cluster) {
  const auto rate = [](double bytes) { return with_prefix(bytes, "B/s"); };
  return formatted(
      "GPU: {}, {} at {}\nnode: {} GPUs, {} on each link of {}, {} in all\nnetwork: {} for each "
      "node, {}, {}",
      with_prefix(cluster.flops, "flop/s"), with_prefix(cluster.memory, "B"),
      rate(cluster.memory_bandwidth), cluster.per_node, cluster.per_link,
      rate(cluster.link_bandwidth), rate(cluster.host_bandwidth), rate(cluster.network_bandwidth),
      with_prefix(cluster.network_latency, "s"),
      cluster.stages ? "staged through host memory" : "GPU-aware");
}

}  // namespace lockstep::perf
