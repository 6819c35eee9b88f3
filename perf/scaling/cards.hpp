#pragma once

#include <optional>
#include <string>

#include "inspect/scaling.hpp"
#include "support/host_matrix.hpp"

namespace lockstep::perf {

/// A machine that need not be at hand: a known card, and what differs from its usual server.
struct ClusterRequest {
  std::string card;
  std::optional<double> tflops;
  std::optional<double> memory_gb;
  std::optional<double> memory_gbs;
  std::optional<double> link_gbs;
  std::optional<double> host_gbs;
  std::optional<double> network_gbs;
  std::optional<double> latency_us;
  int per_link = 0;  ///< 0 for the card's
  int per_node = 8;
  bool is_gpu_aware = false;
};

/// Throws InputError for an unknown card.
inspect::scaling::Cluster cluster_of(const ClusterRequest& request, ScalarType type);

/// In a few lines.
std::string description_of(const inspect::scaling::Cluster& cluster);

}  // namespace lockstep::perf
