#pragma once

// The four passes of a product by residues, which a back end supplies.

#include <cstddef>
#include <cstdint>
#include <iterator>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/contract/cost.hpp>
#include <lockstep/dense/detail/contract/operands.hpp>
#include <lockstep/dense/detail/contract/strassen_table.hpp>
#include "contract/residue_basis.hpp"
#include "contract/residue_tally.hpp"

namespace lockstep::detail::residues {

/// Rows of A, or columns of B.
template <class T>
struct Lines {
  const T* data;
  Strides strides;  ///< to the next line, and along one
  Index count;
  Index length;
  bool conjugated;
  double* inverse_norms;  ///< one for each, which the survey writes

  /// At most `most` of them.
  [[nodiscard]] Lines from(Index first, Index most) const {
    return {data + first * strides.row, strides, lesser(most, count - first), length, conjugated,
            inverse_norms + first};
  }
};

inline constexpr int strassen_products = std::size(strassen_steps);

/// Matrices of residues, one after another: for each modulus, for each part, and under Strassen for
/// each of its steps. An operand's rows are its lines. The order within a plane is the engine's.
struct Planes {
  std::uint8_t* data;
  Index rows;  ///< padded to the engine's granule; under Strassen, a quadrant's
  Index cols;  ///< likewise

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
  Basis basis;
};

/// Each plane of c receives that of a times the transpose of that of b.
struct Multiplication {
  Planes a;
  Planes b;
  Planes c;
  int planes_per_modulus;
  Basis basis;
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
  Index rows;
  Index cols;
  const double* inverse_row_norms;
  const double* inverse_col_norms;
  Basis basis;
};

struct EngineTraits {
  const char* name;
  Index line_granule;
  Index length_granule;
  Index tiles_at_once;          ///< of line_granule x line_granule
  std::size_t usual_workspace;  ///< the limit, where the caller sets none
  Costs costs;                  ///< of calls, tiles, products, writes and far_bytes
  Costs survey_costs = {};      ///< of calls and far_bytes
};

/// Work is ordered on the queue, and only survey() waits for it. Extents are positive.
template <class T>
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual EngineTraits traits() const = 0;

  [[nodiscard]] virtual std::size_t free_bytes(const Queue& queue) const = 0;

  [[nodiscard]] virtual std::size_t survey_bytes(Index /*lines*/, Index /*length*/) const {
    return 0;
  }

  struct Surveys {
    Survey a;
    Survey b;
  };
  virtual Surveys survey(const Queue& queue, const Lines<T>& a, const Lines<T>& b,
                         std::byte* scratch) const = 0;
  virtual void encode(const Queue& queue, const Encoding<T>& job) const = 0;
  virtual void multiply(const Queue& queue, const Multiplication& job) const = 0;
  virtual void rebuild(const Queue& queue, const Rebuilding<T>& job) const = 0;
};

}  // namespace lockstep::detail::residues
