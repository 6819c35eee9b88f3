#pragma once

// The cost model. An engine counts what a route would do, and a path's costs turn that into time.

#include <array>
#include <cstddef>

namespace lockstep::detail {

/// The terms of the model. Work that cores share is counted for the busiest one.
struct Terms {
  double calls = 0;      ///< launches, or entries into the engine
  double meetings = 0;   ///< times that threads are woken, or wait for each other
  double tiles = 0;      ///< tiles that are begun and ended one after another
  double steps = 0;      ///< inner indices that are visited one after another
  double products = 0;   ///< multiply-adds, those on padding included
  double reads = 0;      ///< entries of A and B that are fetched or packed
  double writes = 0;     ///< entries of C, or of partial sums, that are written
  double far_bytes = 0;  ///< traffic of all cores that no cache absorbs
};

using Demand = Terms;  ///< how much there is of each term
using Costs = Terms;   ///< seconds for one unit of each term

struct NamedTerm {
  using Member = double Terms::*;

  const char* name;
  Member member;
};

inline constexpr std::array<NamedTerm, 8> model_terms{{{"calls", &Terms::calls},
                                                       {"meetings", &Terms::meetings},
                                                       {"tiles", &Terms::tiles},
                                                       {"steps", &Terms::steps},
                                                       {"products", &Terms::products},
                                                       {"reads", &Terms::reads},
                                                       {"writes", &Terms::writes},
                                                       {"far_bytes", &Terms::far_bytes}}};

inline double seconds_for(const Demand& demand, const Costs& costs) {
  double seconds = 0;
  for (const NamedTerm& term : model_terms) seconds += demand.*term.member * costs.*term.member;
  return seconds;
}

/// One of an engine's kernels or loop nests.
struct Path {
  const char* name;  ///< one word; machine profiles refer to it
  Costs costs;       ///< for a machine that has no profile
};

/// One way in which an engine can do one piece of work.
struct Route {
  int path = 0;           ///< an index into the engine's paths
  int splits = 1;         ///< parts of the inner dimension, whose sums are added in a fixed order
  int threads = 1;        ///< of a CPU
  bool finishes = false;  ///< whether it applies the product's Epilogue
  std::size_t scratch_bytes = 0;
  Demand demand = {};
};

}  // namespace lockstep::detail
