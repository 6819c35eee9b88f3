#pragma once

// Chooses the moduli that keep the accuracy contract, or refuses. docs/reference/accuracy.md has
// the proof.

#include <lockstep/dense/gemm_options.hpp>
#include "contract/residue_tally.hpp"

namespace lockstep::detail::residues {

/// Why a product is not computed by residues.
enum class Obstacle {
  none,
  not_asked,  ///< by the options
  no_engine,
  slower,  ///< than the native engine, with the moduli that it needs
  costly_survey,
  recording,
  extreme_entries,
  zeros,
  grading,
  memory,
};

/// Completes "Residues are not used, because".
const char* describe(Obstacle obstacle);

struct Verdict {
  Obstacle obstacle = Obstacle::none;
  int moduli = 0;

  /// log2 of a bound on norm(row i of A) norm(column j of B) / (|A||B|)ij, for all i and j
  double spread = 0;
};

struct Precision {
  int parts;
  int digits;
};

template <class T>
inline constexpr Precision precision_of{parts_of<T>, sizeof(RealOf<T>) == 4 ? 24 : 53};

/// Any entry of C that is not zero has at least `terms` terms that are not.
Verdict verdict_for(double spread, Precision precision, double terms);

Verdict judge(const Survey& a, const Survey& b, Precision precision, Index length,
              Accuracy accuracy);

}  // namespace lockstep::detail::residues
