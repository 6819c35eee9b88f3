#pragma once

// A product by residues (Ozaki's second scheme), written once above the engines. The host plans for
// evenly scaled entries, and queues every pass that any entries could need. The processor then
// decides which of them do something.

#include <optional>

#include <lockstep/dense/detail/contract/context.hpp>
#include "dense/residues/plan.hpp"

namespace lockstep::detail::residues {

/// Why a product is not computed by residues.
enum class Obstacle {
  none,
  not_asked,  ///< by the options
  no_engine,
  slower,  ///< than the native engine
  memory,
  extreme_entries,
  spread,
};

/// Completes "Residues are not used, because".
const char* describe(Obstacle obstacle);

struct Outcome {
  Obstacle obstacle = Obstacle::not_asked;
  Plan plan = {};
  Decision decision = {};  ///< as foreseen, unless the host has waited for it

  [[nodiscard]] bool is_accepted() const { return obstacle == Obstacle::none; }
};

struct Request {
  /// How far multiply() goes. A CPU always waits, as that costs it nothing.
  enum Mode { queues, waits_for_decision, only_decides };

  double native_seconds;          ///< the time to beat, unless the options name residues
  std::optional<int> depth = {};  ///< of Strassen, where the planner is not to choose
  Mode mode = queues;
};

/// What multiply() would do with evenly scaled entries and enough memory. It reads no entry, and
/// its time includes the survey.
template <class T>
Outcome foresee(const Context<T>& context, const Product<T>& product, const Request& request);

/// Leaves C as it was if the outcome is a refusal.
template <class T>
Outcome multiply(const Context<T>& context, const Product<T>& product, const Request& request);

}  // namespace lockstep::detail::residues
