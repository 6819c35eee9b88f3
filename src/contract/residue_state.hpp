#pragma once

// What the passes of one product tell each other, in the processor's memory. The host lays it out,
// and need never read it.

#include <cstdint>

#include <lockstep/dense/detail/contract/tasks.hpp>
#include "contract/residue_bounds.hpp"

namespace lockstep::detail::residues {

struct Decision {
  // From the sample.
  bool is_refused = false;   ///< so that the native engine gets all, with no survey
  bool is_balanced = false;  ///< the lines' weights apply
  bool tries_weights = false;

  // From the survey.
  Survey of_a = {};
  Survey of_b = {};
  int guarded_choice = 0;  ///< the least that suits all ordinary lines
  int certificates = 0;    ///< 1 if the sizes are multiplied

  // The outcome.
  int moduli = 0;  ///< 0 if the native engine gets all
  Scaling scaling = {};
  Index native_tiles = 0;
  Index singles = 0;  ///< entries outside of those tiles that are computed natively
};

/// Predicted times, which do not depend on the blocks.
struct Prices {
  double of_choices[most_choices];
  double survey;
  double certificate;
  double native;
  double native_tile;
  double least_native;  ///< of any number of tiles
};

/// How many of some entries each choice fails to suit.
struct Failures {
  std::int32_t at[most_choices];

  LOCKSTEP_INLINE void add(int needed_choice) {
    LOCKSTEP_UNROLL
    for (int c = 0; c < most_choices; ++c) at[c] += c < needed_choice ? 1 : 0;
  }

  LOCKSTEP_INLINE void include(const Failures& other) {
    LOCKSTEP_UNROLL
    for (int c = 0; c < most_choices; ++c) at[c] += other.at[c];
  }
};

/// What one entry of C says.
struct Sample {
  static constexpr int entries = 64;

  float excess;  ///< of its certificate; infinite for an extreme line
  std::int32_t guarded_choice;
  bool is_extreme;
  bool has_fractions;  ///< in its lines
};

/// An entry that the certificate has listed, by its place in its tile.
struct Single {
  std::uint8_t row;
  std::uint8_t col;
  std::uint8_t needed_choice;
};

struct TileReport {
  Failures failures;
  std::int32_t listed;  ///< all that fail at the least choice at which they are few
};

/// C is cut into square tiles, numbered column by column.
struct TileGrid {
  int side_bits;
  Index down;
  Index across;

  [[nodiscard]] LOCKSTEP_INLINE int side() const { return 1 << side_bits; }
  [[nodiscard]] LOCKSTEP_INLINE Index count() const { return down * across; }

  /// So many dot products cost about as much as their whole tile.
  [[nodiscard]] LOCKSTEP_INLINE int most_singles() const { return side() / 4; }
};

/// The part that does not depend on the scalar type.
struct State {
  Shape shape;
  Diagonals diagonals;  ///< of C
  bool is_entrywise;
  Choices choices;
  Prices prices;
  TileGrid tiles;

  Decision* decision;
  Sample* samples;        ///< Sample::entries without weights, and as many with them
  double* inverse_norms;  ///< of the rows, and then of the columns
  Outline* outlines;      ///< likewise
  bool* has_extreme;      ///< for each row of tiles, and then for each column
  TileReport* reports;
  Single* singles;  ///< most_singles() for each tile
  bool* is_native;

  [[nodiscard]] LOCKSTEP_INLINE bool wants_tile_at(Index row, Index col) const {
    return diagonals.from(row, col).meets(tiles.side(), tiles.side());
  }
  [[nodiscard]] LOCKSTEP_INLINE TileMask native_tiles() const {
    return {is_native, {1, tiles.down}, tiles.side_bits};
  }
};

/// Rows of A, or columns of B.
template <class T>
struct Lines {
  const T* data;
  Strides strides;  ///< to the next line, and along one
  Index count;
  Index length;
  bool conjugated;
  double* weights = nullptr;  ///< powers of two along a line; the other operand has their inverses
  double* inverse_norms = nullptr;  ///< one for each line, as Tally gives them
  Outline* outlines = nullptr;

  [[nodiscard]] LOCKSTEP_INLINE T operator()(Index line, Index k) const {
    return data[strides.offset(line, k)];
  }

  /// At most `most` of them.
  [[nodiscard]] Lines from(Index first, Index most) const {
    Lines part = *this;
    part.data += first * strides.row;
    part.count = lesser(most, count - first);
    part.inverse_norms += first;
    part.outlines += first;
    return part;
  }
};

template <class T>
struct Call : State {
  Lines<T> a;
  Lines<T> b;
  Target<T> c;
  Strides c_strides;
  T* single_values;  ///< one for each of `singles`
};

}  // namespace lockstep::detail::residues
