#pragma once

// Cuts C into blocks whose residues fit in the workspace, by the least predicted time.

#include <cstddef>
#include <limits>

#include <lockstep/dense/detail/contract/tasks.hpp>
#include "contract/residue_engine.hpp"

namespace lockstep::detail::residues {

/// A product as the planner sees it.
struct Job {
  Shape shape;
  int parts;
  int entry_bytes;
  int passes_over_c;
  int moduli;
};

/// The result's bits depend on none of this.
struct Plan {
  int depth = 0;     ///< of Strassen: 0 or 1
  Shape plane = {};  ///< padded; a block of C is 2^depth times as high and as wide
  int planes = 0;
  double seconds = std::numeric_limits<double>::infinity();  ///< if no block fits

  [[nodiscard]] Index a_bytes() const { return planes * plane.m * plane.k; }
  [[nodiscard]] Index b_bytes() const { return planes * plane.n * plane.k; }
  [[nodiscard]] std::size_t bytes() const {
    return a_bytes() + b_bytes() + planes * plane.m * plane.n;
  }
};

/// The time leaves out the survey.
Plan plan_at(int depth, const EngineTraits& engine, const Job& job, std::size_t most_bytes);
Plan best_plan(const EngineTraits& engine, const Job& job, std::size_t most_bytes);

double survey_seconds(const EngineTraits& engine, const Job& job);

}  // namespace lockstep::detail::residues
