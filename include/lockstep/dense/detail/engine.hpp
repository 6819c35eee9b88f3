#pragma once

// The seam between algorithms and back ends. Nothing here, or in what it includes, needs Kokkos.

#include <cstddef>

#include <lockstep/core/detail/queue.hpp>
#include <lockstep/dense/detail/operands.hpp>

namespace lockstep::detail {

struct Shape {
  Index m = 0;
  Index n = 0;
  Index k = 0;
};

/// Each m x n target receives (the m x k sum a) * (the k x n sum b).
template <class T>
struct Product {
  Shape shape;
  Sum<T> a;
  Sum<T> b;
  Targets<T> c;
};

/// One pass over memory: each target receives `source`, times `factor` entry by entry if that has
/// terms. It scales, sums and scatters blocks, and with strides of zero it is an outer product.
template <class T>
struct Update {
  Index rows = 0;
  Index cols = 0;
  Targets<T> c = {};
  Sum<T> source = {};
  Sum<T> factor = {};

  LOCKSTEP_INLINE void operator()(Index i, Index j) const {
    c.write(i, j, factor.count == 0 ? source(i, j) : source(i, j) * factor(i, j));
  }
};

struct EngineTraits {
  const char* name;
  int max_input_terms;  ///< longer sums are added up, by an Update, before multiply() sees them
  Index strassen_leaf;  ///< the smallest sub-product at which a level of Strassen still pays
};

/// Engines take any strides, but are fastest when the targets' rows are adjacent. Extents are
/// positive. Work is ordered on the queue and may still be running on return.
template <class T>
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual EngineTraits traits() const = 0;

  /// Enough scratch for any product of at most this shape.
  [[nodiscard]] virtual std::size_t scratch_bytes(const Queue& /*queue*/, Shape /*shape*/) const {
    return 0;
  }

  virtual void multiply(const Queue& queue, const Product<T>& product,
                        std::byte* scratch) const = 0;
  virtual void update(const Queue& queue, const Update<T>& update) const = 0;
};

}  // namespace lockstep::detail
