#pragma once

// The standard product against Strassen's, by the model.

#include <optional>

#include "inspect/scaling.hpp"
#include "support/types.hpp"

namespace lockstep::perf {

enum class Arrangement { one_process, ranks };

struct Forecast {
  double standard;  ///< seconds
  double strassen;  ///< at its best depth
  int depth;

  /// Above 1, Strassen is the faster.
  [[nodiscard]] double gain() const { return standard / strassen; }
};

/// As square as their number allows.
inspect::scaling::Ranks ranks_for(int gpus);

/// Nothing if the product is too large for so few.
std::optional<Forecast> forecast(const inspect::scaling::Cluster& cluster,
                                 inspect::scaling::Task task, Arrangement arrangement, int gpus);

/// The least order, within a fifth, from which Strassen gains 1% on square matrices.
std::optional<Index> crossover(const inspect::scaling::Cluster& cluster,
                               inspect::scaling::Task task, Arrangement arrangement, int gpus);

}  // namespace lockstep::perf
