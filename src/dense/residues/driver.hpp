#pragma once

// A product by residues (Ozaki's second scheme), written once above the engines: survey, verdict,
// plan, and then block by block encode, multiply and rebuild.

#include <optional>

#include <lockstep/dense/detail/contract/context.hpp>
#include "dense/residues/guard.hpp"
#include "dense/residues/plan.hpp"

namespace lockstep::detail::residues {

struct Outcome {
  Verdict verdict = {Obstacle::not_asked};
  Plan plan = {};

  [[nodiscard]] bool is_accepted() const { return verdict.obstacle == Obstacle::none; }
};

struct Request {
  double native_seconds;          ///< the time to beat, unless the options name residues
  std::optional<int> depth = {};  ///< of Strassen, where the planner is not to choose
  bool is_dry = false;            ///< so that multiply() only tells what it would do
};

/// What multiply() would do with evenly scaled entries and enough memory. It reads no entry, and
/// its time includes the survey.
template <class T>
Outcome foresee(const Context<T>& context, const Product<T>& product, const Request& request);

/// Leaves C as it was if the outcome is a refusal.
template <class T>
Outcome multiply(const Context<T>& context, const Product<T>& product, const Request& request);

}  // namespace lockstep::detail::residues
