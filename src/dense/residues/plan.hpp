#pragma once

// Cuts C into blocks whose residues fit in the workspace, by the least predicted time.

#include <cstddef>
#include <limits>
#include <optional>

#include <lockstep/dense/detail/contract/tasks.hpp>
#include "contract/residue_engine.hpp"

namespace lockstep::detail::residues {

/// A product as the planner sees it.
struct Job {
  Shape shape;
  int parts;
  int entry_bytes;
  int passes_over_c;
  int moduli;                ///< that it is expected to take
  int most_moduli;           ///< that it needs room for
  Diagonals diagonals = {};  ///< of C
  bool is_gram = false;      ///< the columns of B are the first rows of A, or their conjugates

  /// The product of the entries' sizes, which writes no entry of C.
  [[nodiscard]] Job certificate() const {
    return {shape, 1, entry_bytes, 0, 1, 1, diagonals, is_gram};
  }
};

/// The result's bits depend on none of this.
struct Plan {
  int depth = 0;               ///< of Strassen: 0 or 1
  Shape plane = {};            ///< padded; a block of C is 2^depth times as high and as wide
  int planes = 0;              ///< that it has room for
  bool shares_planes = false;  ///< those of A serve for B too
  Index a_marks = 0;
  Index b_marks = 0;
  Demand demand = {};
  double seconds = std::numeric_limits<double>::infinity();  ///< if no block fits

  [[nodiscard]] int steps() const { return depth == 0 ? 1 : strassen_products; }
  [[nodiscard]] Index a_bytes() const { return planes * plane.m * plane.k; }
  [[nodiscard]] Index b_bytes() const { return shares_planes ? 0 : planes * plane.n * plane.k; }
  [[nodiscard]] Index c_bytes() const { return planes * plane.m * plane.n; }
  [[nodiscard]] std::size_t bytes() const {
    return a_bytes() + b_bytes() + c_bytes() + a_marks + b_marks;
  }
};

/// The time leaves out the survey.
Plan plan_at(int depth, const EngineTraits& engine, const Job& job, std::size_t most_bytes);
Plan best_plan(const EngineTraits& engine, const Job& job, std::size_t most_bytes);

double survey_seconds(const EngineTraits& engine, const Job& job);

/// Without a time to beat, the native engine gets only what residues mostly fail at.
Prices prices_of(const EngineTraits& engine, Job job, std::optional<double> native_seconds);

}  // namespace lockstep::detail::residues
