#pragma once

// The passes of a product by residues, which a back end supplies.

#include <cstddef>
#include <cstdint>
#include <iterator>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/engine.hpp>
#include <lockstep/dense/detail/contract/strassen_table.hpp>
#include "contract/residue_state.hpp"

namespace lockstep::detail::residues {

inline constexpr int strassen_products = std::size(strassen_steps);

/// Matrices of residues, one after another: for each modulus, for each part, and under Strassen for
/// each of its steps. An operand's rows are its lines. The order within a plane is the engine's.
struct Planes {
  std::uint8_t* data;
  Index rows;  ///< padded to the engine's granule; under Strassen, a quadrant's
  Index cols;  ///< likewise

  /// For an operand's residues: for each step, a mark for each granule of rows and of columns.
  bool* nonzero = nullptr;

  [[nodiscard]] LOCKSTEP_INLINE std::uint8_t* operator[](Index plane) const {
    return data + plane * rows * cols;
  }
};

/// Which sums of an operand's quadrants are encoded.
enum class Sums { none, of_a, of_b };

template <class T>
struct Encoding {
  Lines<T> lines;
  Sums sums;
  Planes planes;
  const Decision* decision;
  Basis basis;
};

/// Each plane of c receives that of a times the transpose of that of b.
struct Multiplication {
  Planes a;
  Planes b;
  Planes c;
  bool bounds;  ///< c receives the certificate's LowerBounds, and not residues
  int parts;
  int steps;
  const Decision* decision;
  Basis basis;
  Diagonals diagonals;  ///< of c, whose other entries may be left out
  bool conjugates_b;    ///< which exchanges the two planes of each modulus

  [[nodiscard]] LOCKSTEP_INLINE const std::uint8_t* of_b(Index plane) const {
    return b[conjugates_b && !bounds ? plane ^ 1 : plane];
  }
  [[nodiscard]] LOCKSTEP_INLINE int planes() const {
    return bounds ? decision->certificates : decision->moduli * parts * steps;
  }
};

/// A block of C, and its lower bounds.
struct Certification : State {
  Patch block;
  Planes bounds;
};

/// The planes that add up to one block of C.
struct Recipe {
  static constexpr int most_terms = 4;

  Index first_row;
  Index first_col;
  int terms;  ///< 1, or under Strassen 2 or 4
  int steps[most_terms];
  int signs[most_terms];
};

template <class T>
struct Rebuilding {
  Planes planes;
  Recipe recipes[4];
  int blocks;  ///< 1, or Strassen's 4
  Target<T> c;
  Strides strides;
  Diagonals diagonals;
  Index rows;
  Index cols;
  const double* inverse_row_norms;
  const double* inverse_col_norms;
  TileMask native;  ///< the tiles that it leaves alone
  const Decision* decision;
  Ranges<T> ranges;

  /// For `height` entries of a column, which lie in one tile.
  [[nodiscard]] LOCKSTEP_INLINE bool is_needed_at(Index row, Index col, Index height) const {
    return row < rows && col < cols && diagonals.from(row, col).meets(height, 1) &&
           (decision->native_tiles == 0 || !native.holds(row, col));
  }
};

/// The small passes, which backends/common has for all back ends.
enum class Step {
  sample,
  screen,
  balance,
  sample_balanced,
  screen_balanced,
  guard,
  choose,
  compute_singles,
  store_singles
};

/// Under which a machine profile holds an engine's costs.
inline constexpr const char* profile_path_name = "product";

struct EngineTraits {
  const char* name;
  Index line_granule;
  Index length_granule;
  int tile_bits;                ///< of the tiles that can be left to the native engine
  Index tiles_at_once;          ///< of line_granule x line_granule
  std::size_t usual_workspace;  ///< the limit, where the caller sets none
  Costs costs;                  ///< of calls, tiles, products, writes and far_bytes
  Costs survey_costs = {};      ///< of calls and far_bytes

  /// Seconds for a native multiply-add at the processor's peak, which no profile is needed to know.
  double least_native_cost = 0;
};

/// Work is ordered on the queue, and only fetch() waits for it. A pass does nothing where the
/// Decision has no use for it. Extents are positive.
template <class T>
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual EngineTraits traits() const = 0;

  [[nodiscard]] virtual std::size_t free_bytes(const Queue& queue) const = 0;

  [[nodiscard]] virtual std::size_t survey_bytes(Index /*lines*/, Index /*length*/) const {
    return 0;
  }

  virtual void run(const Queue& queue, Step step, const Call<T>& call) const = 0;
  virtual void survey(const Queue& queue, const Call<T>& call, std::byte* scratch) const = 0;
  virtual void encode_sizes(const Queue& queue, const Encoding<T>& job) const = 0;
  virtual void certify(const Queue& queue, const Certification& job) const = 0;
  virtual void clear(const Queue& queue, bool* marks, Index count) const = 0;
  virtual void encode(const Queue& queue, const Encoding<T>& job) const = 0;
  virtual void multiply(const Queue& queue, const Multiplication& job) const = 0;
  virtual void rebuild(const Queue& queue, const Rebuilding<T>& job) const = 0;

  /// Computes the tiles that the product's mask holds.
  virtual void fall_back(const Queue& queue, const detail::Engine<T>& native,
                         const Product<T>& product, const Route& route, std::byte* scratch) const {
    native.multiply(queue, product, route, scratch);
  }

  [[nodiscard]] virtual Decision fetch(const Queue& queue, const Decision* decision) const = 0;
};

}  // namespace lockstep::detail::residues
