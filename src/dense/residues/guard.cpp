#include "dense/residues/guard.hpp"

#include <algorithm>
#include <cmath>

#include "contract/residue_basis.hpp"

namespace lockstep::detail::residues {

const char* describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::none:
      break;
    case Obstacle::not_asked:
      return "the options do not ask for them";
    case Obstacle::no_engine:
      return "this device has no engine for them";
    case Obstacle::slower:
      return "the native engine is expected to be faster";
    case Obstacle::costly_survey:
      return "looking at the entries would add over 5% to a product that is then refused";
    case Obstacle::recording:
      return "the stream is being captured in a graph";
    case Obstacle::extreme_entries:
      return "an operand holds Inf, NaN or subnormal entries, or is near overflow or underflow";
    case Obstacle::zeros:
      return "the zeros of a row of A and a column of B could hide all of their large entries";
    case Obstacle::grading:
      return "the entries of a row of A or a column of B differ too widely in size";
    case Obstacle::memory:
      return "there is too little memory for them";
  }
  return "";
}

Verdict verdict_for(double spread, Precision precision, double terms) {
  // Rounding the scaled operands costs an entry of C at most allowance * sqrt(k) units of roundoff,
  // and typically under half the allowance. The limit for few terms keeps products of integers, and
  // those with a permutation, exact. A scale can be half of what would fit.
  const double allowance = std::min(3.0, std::sqrt(terms));
  const double needed_bits = precision.digits + spread + std::log2(2 / allowance);
  for (int moduli = 1; moduli <= most_moduli(precision.parts); ++moduli) {
    if (std::log2(basis_of(precision.parts, moduli).norm) >= needed_bits) {
      return {Obstacle::none, moduli, spread};
    }
  }
  return {Obstacle::grading, 0, spread};
}

Verdict judge(const Survey& a, const Survey& b, Precision precision, Index length,
              Accuracy accuracy) {
  if (a.extreme != 0 || b.extreme != 0) return {Obstacle::extreme_entries};
  const auto all = static_cast<double>(length);
  if (accuracy == Accuracy::normwise) return verdict_for(0, precision, all);

  // Any row and column have at least `shared` products that are not zero, and the mean of those is
  // at least their geometric mean.
  const double shared = all - a.zeros - b.zeros;
  if (shared < 1) return {Obstacle::zeros};
  const double spread = a.unevenness + b.unevenness +
                        (a.deficit + b.deficit) * (1 / shared - 1 / all) - std::log2(shared);
  Verdict verdict = verdict_for(std::max(spread, 0.0), precision, shared);
  if (verdict.obstacle == Obstacle::grading && shared < all / 2) verdict.obstacle = Obstacle::zeros;
  return verdict;
}

}  // namespace lockstep::detail::residues
